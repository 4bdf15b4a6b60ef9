package dev.kindling.polyglot;

import static dev.kindling.polyglot.Calls.declared;
import static dev.kindling.polyglot.Calls.r;
import static dev.kindling.polyglot.Calls.runner;
import static dev.kindling.polyglot.Calls.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindling.frame.Column;
import dev.kindling.frame.Frame;
import dev.kindling.internal.task.FunctionRunner;
import dev.kindling.polyglot.Calls.Input;
import dev.kindling.udf.Part;
import java.util.Collections;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What R may return. One worker evaluates every case. */
class RResultsTest {
  private final RFunction evaluate = r("function(x) eval(parse(text = x$code))");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '^',
      textBlock =
          """
      c(1.5, NA, NaN, -Inf)                             | x double = [1.5] [null] [NaN] [-Infinity]
      1:2                                               | x int = [1] [2]
      c(a = TRUE, b = NA)                               | x boolean = [true] [null]
      c('NA', NA, '', '\\u00e9\\U1F600')                | x string = [NA] [null] [] [é😀]
      iconv('\\u00e9', 'UTF-8', 'latin1')               | x string = [é]
      factor(c('lo', NA, 'hi'))                         | x string = [lo] [null] [hi]
      as.Date(c('1969-12-31', NA))                      | x date = [1969-12-31] [null]
      as.POSIXct('2015-11-01 09:30:00.000001', 'Asia/Tokyo') | x timestamp = [2015-11-01T00:30:00.000001Z]
      strptime('2020-01-02', '%F', 'UTC')               | x timestamp = [2020-01-02T00:00:00Z]
      as.difftime(90, units = 'mins')                   | x interval day to second = [PT1H30M]
      as.raw(c(0, 255))                                 | x binary = [0x00ff]
      structure(5e-324, class = 'integer64')            | x long = [1]
      matrix(1:4, 2)                                    | V1 int, V2 int = [1, 3] [2, 4]
      cbind(a = 1:2, b = 3:4)                           | a int, b int = [1, 3] [2, 4]
      table(k = c('a', 'b', 'a'))                       | k string, Freq int = [a, 2] [b, 1]
      list(n = 1:2, s = 'a', m = as.raw(7))             | n int, s string, m binary = [1, a, 0x07] [2, a, 0x07]
      list(v = list(1:2, NULL, 2.5))                    | v array<double> = [[1.0, 2.0]] [null] [[2.5]]
      list(s = list(a = 1, b = list(c = 'x')))          | s struct<a:double,b:struct<c:string>> = [{a: 1.0, b: {c: x}}]
      list(m = list(c(a = 1, b = 2), c(b = 3)))         | m map<string,double> = [{a -> 1.0, b -> 2.0}] [{b -> 3.0}]
      list(t = data.frame(a = 1:2))                     | t array<struct<a:int>> = [[{a: 1}, {a: 2}]]
      data.frame(z = I(scale(1:3)), m = I(diag(3)[, 1:2])) | z double, m array<double> = [-1.0, [1.0, 0.0]] [0.0, [0.0, 1.0]] [1.0, [0.0, 0.0]]
      data.frame(a = 1)[0, , drop = FALSE]              | a double =
      NULL                                              | =
      """)
  void aValueBecomesAFrame(String code, String frame) throws Exception {
    assertThat(text(evaluate.apply(Frame.row("code", code))).strip()).isEqualTo(frame);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '^',
      textBlock =
          """
      list(std.error = 1, .pred = 2)        | std_error double, pred double | std_error double, pred double = [1.0, 2.0]
      list(a.b = 1, a_b = 2)                | a_b double            | `a.b` double, a_b double = [1.0, 2.0]
      3L                                    | n int                 | n int = [3]
      c(lo = 1, hi = 2)                     | hi double, lo double  | lo double, hi double = [1.0, 2.0]
      list(m = list(c(a = 1, b = 2)))       | m map<string,double>  | m map<string,double> = [{a -> 1.0, b -> 2.0}]
      c(lo = 1, hi = 2)                     | lo double             | lo double, hi double = [1.0, 2.0]
          { closeAllConnections(); 1 }          | n double              | n double = [1.0]
          list(n = list(1, NULL))               | n double              | n double = [1.0] [null]
      c('9007199254740993', NA)             | x long                | x long = [9007199254740993] [null]
      as.POSIXct('2020-01-02 03:04', 'Asia/Tokyo') | x timestamp_ntz | x timestamp_ntz = [2020-01-02T03:04:00]
      """)
  void declaredColumnsSettleNamesAndShapes(String code, String columns, String frame)
      throws Exception {
    assertThat(declared(evaluate, columns, Frame.row("code", code))).isEqualTo(frame);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '^',
      textBlock =
          """
      lm(mpg ~ wt, mtcars)                 | an object of class lm
      list(fit = lm(mpg ~ wt, mtcars))     | column `fit`: Spark has no type for an object of class lm
      list(f = compiler::cmpfun(sd))        | column `f`: Spark has no type for a function
      data.frame(z = 1i)                    | column `z`: Spark has no type for complex numbers
      list(s = rawToChar(as.raw(255)))      | column `s`: its text is not valid UTF-8
      list(d = as.Date('2020-01-01') + 0.5) | column `d`: 18262.5 does not fit date
      list(v = list(1, 'a'))                | column `v`: the values mix
      list(a = 1:2, b = 1:3)                | differ in length: a (2), b (3)
      list(a = 1, b = integer())            | differ in length: a (1), b (0)
          cbind(data.frame(a = 1), a = 2)       | several columns of one name
      """)
  void whatSparkCannotHoldIsRefusedByName(String code, String problem) {
    assertThatThrownBy(() -> evaluate.apply(Frame.row("code", code)))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(problem);
  }

  private Frame onLargeIds(String code) throws Exception {
    return evaluate.apply(
        Frame.of(
            Column.ofLongs("id", Long.MAX_VALUE, -(1L << 53) - 1, 10, 9, Long.MIN_VALUE),
            Column.of("code", Collections.nCopies(5, code))));
  }

  @Test
  void longsThatNoDoubleHoldsAreSortedExactly() throws Exception {
    assertThat(onLargeIds("x[order(x$id), ]").longs("id"))
        .containsExactly(Long.MIN_VALUE, -(1L << 53) - 1, 9, 10, Long.MAX_VALUE);
  }

  @Test
  void longsThatNoDoubleHoldsAreComparedExactly() throws Exception {
    assertThat(onLargeIds("x[x$id == '9223372036854775807' | x$id == 10, ]").longs("id"))
        .containsExactly(Long.MAX_VALUE, 10);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "x$id + 1",
        "x$id > 5",
        "max(x$id)",
        "lm(1:5 ~ id, x)",
        "mean(x[1:2, ]$id)",
        "x$id == 2^63"
      })
  void longsThatNoDoubleHoldsAreNeverRounded(String code) {
    assertThatThrownBy(() -> onLargeIds(code))
        .hasMessageContaining("column `id` has numbers that R's doubles cannot hold");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "x[x$id == 1e5, ]",
        "x[x$id %in% c(1e5, 5), ]",
        "x[match(1e5, x$id), ]",
        "merge(data.frame(id = 1e5), x)",
        "merge(x, data.frame(n = 1e5), by.x = 'id', by.y = 'n')",
        "x[x$d %in% 9.5, ]",
        "{ x$id[1] <- 1e5; x[1, ] }",
        "rbind(x['id'], data.frame(id = 1e5))[3, , drop = FALSE]"
      })
  void exactTextMeetsOrdinaryNumbersByValue(String code) throws Exception {
    Frame rows =
        Frame.builder("id long, d decimal(38,10), code string")
            .add(Long.MAX_VALUE, Long.MAX_VALUE, code)
            .add(100_000, 9.5, code)
            .build();
    assertThat(evaluate.apply(rows).longs("id")).containsExactly(100_000);
  }

  @Test
  void numbersThatArriveAsTextGetAWarning() throws Exception {
    assertThat(Calls.stderrOf(() -> onLargeIds("1"))).contains("column `id`", "arrives as text");
  }

  @Test
  void namesThatAreDroppedGetAWarning() throws Exception {
    assertThat(Calls.stderrOf(() -> evaluate.apply(Frame.row("code", "quantile(1:3)"))))
        .contains("names, such as \"0%\", are dropped");
  }

  @Test
  void aComputedColumnDoesNotTakeItsNamesakesType() throws Exception {
    assertThat(
            text(
                evaluate.apply(
                    Frame.row("id", 4L, "n", 3L, "code", "list(id = x$id / 2, n = x$n)"))))
        .isEqualTo("id double, n long = [2.0, 3]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "x[order(-x$id), 'id', drop = FALSE]",
        "sort(-setNames(x$id, rownames(x)))",
        "list(id = rev(setNames(x$id, rownames(x))))"
      })
  void rowsThatWereSortedAreNotAddedAsColumns(String code) {
    try (FunctionRunner runner = runner(evaluate, "id long")) {
      runner.keepRowsInStep();
      Frame rows = Frame.builder("id long, code string").add(1, code).add(2, code).build();
      assertThatThrownBy(() -> runner.run(new Input(Part.ofPartition(0), rows)))
          .hasMessageContaining("in another order");
    }
  }
}
