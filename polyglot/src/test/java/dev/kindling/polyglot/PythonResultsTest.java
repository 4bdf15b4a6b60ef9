package dev.kindling.polyglot;

import static dev.kindling.polyglot.Calls.declared;
import static dev.kindling.polyglot.Calls.groups;
import static dev.kindling.polyglot.Calls.python;
import static dev.kindling.polyglot.Calls.runner;
import static dev.kindling.polyglot.Calls.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kindling.frame.Frame;
import dev.kindling.internal.task.FunctionRunner;
import dev.kindling.polyglot.Calls.Input;
import dev.kindling.udf.Part;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What Python may return. One worker evaluates every case. */
class PythonResultsTest {
  /** Polars is no requirement of the tests, so a class with its module and its method stands in. */
  private final PythonFunction evaluate =
      python(
          """
          import datetime as dt
          from decimal import Decimal
          Polars = type("DataFrame", (), dict(__module__="polars.dataframe.frame", columns=["s"], rename=None,
              to_arrow=lambda self: pa.table({"s": pa.array(["a", None], pa.large_string()), "n": pa.array([1, 2], pa.uint32())})))
          lambda df: eval(df.code[0], {**globals(), "df": df})
          """);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      3                                                 | x long = [3]
      [1.5, None, np.nan]                               | x double = [1.5] [null] [NaN]
      np.array([1, np.nan], 'f')                        | x float = [1.0] [NaN]
      pd.Series([2**62 + 1, None], dtype='Int64', name='n') | n long = [4611686018427387905] [null]
      {'n': [2**62 + 1, None], 's': 'é😀'}              | n long, s string = [4611686018427387905, é😀] [null, é😀]
      np.array([2**64 - 1], 'uint64')                   | x decimal(20,0) = [18446744073709551615]
      np.ma.array([1., 2.], mask=[0, 1])                | x double = [1.0] [null]
          [np.ma.array([1, 2], mask=[0, 1])]                | x array<long> = [[1, null]]
          np.array([255], 'uint8')                          | x short = [255]
      pd.Series(['a', np.nan, None], dtype=object)      | x string = [a] [null] [null]
      pd.Categorical(['lo', None, 'hi'])                | x string = [lo] [null] [hi]
      pd.cut([1], [0, 2])                               | x string = [(0, 2]]
      [dt.date(1969, 12, 31), pd.NaT]                   | x date = [1969-12-31] [null]
      pd.to_datetime(['2015-11-01 09:30', None]).tz_localize('Asia/Tokyo') | x timestamp = [2015-11-01T00:30:00Z] [null]
      pd.to_datetime(['2020-01-02'])                    | x timestamp_ntz = [2020-01-02T00:00:00]
      [Decimal('1.50'), 2]                              | x decimal(38,2) = [1.50] [2.00]
      {'m': b'ab'}                                      | m binary = [0x6162]
      {'v': [[1, None], None, np.arange(2)]}            | v array<long> = [[1, null]] [null] [[0, 1]]
      {'s': {'a': 1, 'b': {2: 'x'}}}                    | s struct<a:long,b:map<long,string>> = [{a: 1, b: {2 -> x}}]
      [{'a': 1}, {'a': 2, 'b': 'x'}]                    | a long, b string = [1, null] [2, x]
      pd.Series({'lo': 1, 'hi': 2})                     | lo long, hi long = [1, 2]
      pd.DataFrame({'k': ['a', 'a'], 'v': [1, 2]}).groupby('k').sum() | k string, v long = [a, 3]
      pa.table({'d': pa.array(['a', 'a']).dictionary_encode()}) | d string = [a] [a]
      pa.table({'v': pa.array([[1, 2]], pa.list_(pa.int8(), 2))}) | v array<byte> = [[1, 2]]
      Polars()                                          | s string, n long = [a, 1] [null, 2]
      pd.DataFrame()                                    | =
      None                                              | =
      """)
  void aValueBecomesAFrame(String code, String frame) throws Exception {
    assertThat(text(evaluate.apply(Frame.row("code", code))).strip()).isEqualTo(frame);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      np.array([[1.0, 2.0]])                | a double, b double   | a double, b double = [1.0, 2.0]
      df.code.str.len()                     | n long               | n long = [17]
      {'m': {'a': 1, 'b': None}}            | m map<string,long>   | m map<string,long> = [{a -> 1, b -> null}]
      pd.Series([1, 2]).shift()             | x long               | x double = [null] [1.0]
      pd.Series([1, 2]).shift()             | x double             | x double = [NaN] [1.0]
      """)
  void declaredColumnsSettleNamesAndShapes(String code, String columns, String frame)
      throws Exception {
    assertThat(declared(evaluate, columns, Frame.row("code", code))).isEqualTo(frame);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      {'fit': object()}                                 | column `fit` cannot go to Spark: Spark has no type for a object
      {'v': [1, 'a']}                                   | column `v` cannot go to Spark: it mixes integers and text
      {'v': [True, 1]}                                  | column `v` cannot go to Spark: it mixes booleans and integers
      {'v': [2**53 + 1, 0.5]}                           | column `v` cannot go to Spark: 9007199254740993 stands among floats
      {'d': [dt.date(2020, 1, 1), dt.datetime(2020, 1, 1, 5)]} | column `d` cannot go to Spark: it mixes dates and times
      {'t': pd.to_datetime([1])}                        | column `t`: row 0 has nanoseconds
      {'t': [pd.Timestamp(1)]}                          | column `t` cannot go to Spark: it has nanoseconds
      {'p': pd.period_range('2020', periods=1)}         | column `p` cannot go to Spark
      {'s': chr(0xd800)}                                | column `s` cannot go to Spark
      df.set_index('code').assign(code=1)               | an index and a column named `code`
          {'a': [1], 'b': [1, 2]}                           | differ in length
      """)
  void whatSparkCannotHoldIsRefusedByName(String code, String problem) {
    assertThatThrownBy(() -> evaluate.apply(Frame.row("code", code)))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(problem);
  }

  @Test
  void aGroupsTypesDoNotDependOnTheGroupsThatTravelWithIt() {
    String code = "str(df.n.dtype) + str(list(df.index))";
    String columns = "k int, n long, code string";
    assertThat(
            groups(
                evaluate,
                "x string",
                Frame.builder(columns).add(1, null, code).build(),
                Frame.builder(columns).add(2, 5, code).build()))
        .containsExactly("x string = [Int64[0]]", "x string = [int64[0]]");
  }

  @Test
  void smallFramesOfOneShapeKeepTheirOwnValuesAndTypes() {
    Frame[] groups =
        Stream.of(
                "[1, 2, 3], 'int32'",
                "[4, 5, 6], 'int32'",
                "[4, np.nan, 6], 'f'",
                "[7, 8, 9], 'f'",
                "[7], 'f'")
            .map(
                array ->
                    Frame.row(
                        "code", "pd.DataFrame({'a': np.array(" + array + "), 'b': 0.5})[::-1]"))
            .toArray(Frame[]::new);
    assertThat(groups(evaluate, "a double, b double", groups))
        .containsExactly(
            "a int, b double = [3, 0.5] [2, 0.5] [1, 0.5]",
            "a int, b double = [6, 0.5] [5, 0.5] [4, 0.5]",
            "a float, b double = [6.0, 0.5] [NaN, 0.5] [4.0, 0.5]",
            "a float, b double = [9.0, 0.5] [8.0, 0.5] [7.0, 0.5]",
            "a float, b double = [7.0, 0.5]");
  }

  @Test
  void aGroupThatRenamesItsColumnsInPlaceLeavesTheNextAlone() {
    Frame group =
        Frame.row("k", 1, "code", "(df.columns[0], df.columns.values.__setitem__(0, 'Q'))[0]");
    // pandas 3 refuses the assignment.
    assertThat(groups(evaluate, "x string", group, group).get(1))
        .containsAnyOf("x string = [k]", "read-only");
  }

  @Test
  void theInputMayBeChangedInPlace() throws Exception {
    Frame input = Frame.row("n", 1.0, "code", "df.iloc.__setitem__((0, 0), 7.0) or df.n");
    assertThat(text(evaluate.apply(input))).isEqualTo("n double = [7.0]");
  }

  private Frame addedColumn(String code) throws Exception {
    try (FunctionRunner runner = runner(evaluate, "p double")) {
      runner.keepRowsInStep();
      Frame rows =
          Frame.builder("id long, g string, v double, code string")
              .add(2, "b", 3, code)
              .add(0, "a", 1, code)
              .add(1, "b", 2, code)
              .build();
      return runner.run(new Input(Part.ofPartition(0), rows)).findFirst().orElseThrow();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "df.v.sort_values()",
        "df.groupby('g').v.rolling(1).sum()",
        "df.set_index('id').v.sort_values()",
        "df.set_index('g').sort_index().v",
        "df.assign(id=pd.to_datetime(df.id)).set_index('id').sort_index().v",
        "{'p': df.v[::-1]}",
        "df[['v']].rename(columns={'v': 'p'})[::-1]"
      })
  void rowsThatWereSortedAreNotAddedAsColumns(String code) {
    assertThatThrownBy(() -> addedColumn(code)).hasMessageContaining("in another order");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "df.set_index('id').v",
        "df.groupby('g').v.rolling(1).sum().droplevel(0).sort_index()",
        "df.assign(id=pd.to_datetime(df.id)).set_index('id').v"
      })
  void rowsInTheirOrderAreAddedWhateverTheirIndex(String code) throws Exception {
    assertThat(addedColumn(code).doubles("p")).containsExactly(3, 1, 2);
  }
}
