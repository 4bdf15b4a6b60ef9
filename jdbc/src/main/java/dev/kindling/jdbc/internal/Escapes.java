package dev.kindling.jdbc.internal;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Turns JDBC's escapes into Spark SQL. A marker keeps its number wherever it is moved or copied.
 */
final class Escapes {
  static final String NUMERIC_FUNCTIONS =
      "ABS,ACOS,ASIN,ATAN,ATAN2,CEILING,COS,COT,DEGREES,EXP,FLOOR,LOG,LOG10,MOD,PI,POWER,RADIANS,RAND,ROUND,SIGN,SIN,SQRT,TAN,TRUNCATE";
  static final String STRING_FUNCTIONS =
      "ASCII,CHAR,CHAR_LENGTH,CHARACTER_LENGTH,CONCAT,INSERT,LCASE,LEFT,LENGTH,LOCATE,LTRIM,OCTET_LENGTH,POSITION,REPEAT,REPLACE,RIGHT,RTRIM,SOUNDEX,SPACE,SUBSTRING,UCASE";
  static final String TIME_FUNCTIONS =
      "CURDATE,CURRENT_DATE,CURRENT_TIMESTAMP,DAYNAME,DAYOFMONTH,DAYOFWEEK,DAYOFYEAR,EXTRACT,HOUR,MINUTE,MONTH,MONTHNAME,NOW,QUARTER,SECOND,TIMESTAMPADD,TIMESTAMPDIFF,WEEK,YEAR";
  static final String SYSTEM_FUNCTIONS = "CONVERT,DATABASE,IFNULL,USER";

  private static final int MAX_DEPTH = 200;

  /** What stands for the first word of an escape. */
  private static final Map<String, String> OPENINGS =
      Map.of(
          "d", "DATE",
          "t", "TIME",
          "ts", "TIMESTAMP",
          "escape", "ESCAPE",
          "limit", "LIMIT",
          "call", "CALL",
          "oj", "");

  /** The functions that Spark lacks or defines otherwise, by name and number of arguments. */
  private static final Map<String, String> FUNCTIONS =
      Map.of(
          "truncate/2", "CASE WHEN (_1) < 0 THEN ceil(_1, _2) ELSE floor(_1, _2) END",
          "insert/4", "overlay(_1, _4, _2, _3)",
          "length/1", "length(rtrim(_1))",
          "dayname/1", "date_format(_1, 'EEEE')",
          "monthname/1", "date_format(_1, 'MMMM')",
          "week/1", "weekofyear(_1)",
          "curtime/0", "current_time()",
          "database/0", "current_database()",
          "user/0", "current_user()");

  private Escapes() {}

  /** Braces that hold no escape, such as those of Spark's variables, stay. */
  static List<Token> translate(List<Token> tokens) throws SQLException {
    return translate(tokens, 0);
  }

  private static List<Token> translate(List<Token> tokens, int depth) throws SQLException {
    if (depth > MAX_DEPTH) {
      throw bad("escapes nest at most " + MAX_DEPTH + " deep");
    }
    List<Token> out = new ArrayList<>();
    for (int at = 0; at < tokens.size(); at++) {
      if (opensEscape(tokens, at)) {
        String word = tokens.get(at + 1).keyword();
        int end = Tokens.closing(tokens, at);
        if (end < 0) {
          throw bad("the escape {" + word + " ...} has no closing brace");
        }
        List<Token> body = translate(tokens.subList(at + 2, end), depth + 1);
        addApart(out, tokens.get(at).gap(), word.equals("fn") ? function(body) : plain(word, body));
        at = end;
        if (at + 1 < tokens.size() && tokens.get(at + 1).isName()) {
          out.add(new Token(Token.Kind.SYMBOL, " ", "", -1));
        }
      } else if (!isPrecisionOfDouble(tokens, at)) {
        out.add(tokens.get(at));
      }
    }
    return out;
  }

  private static boolean opensEscape(List<Token> tokens, int at) {
    if (!tokens.get(at).is("{") || Tokens.keywordAt(tokens, at - 1).equals("$")) {
      return false;
    }
    String word = Tokens.keywordAt(tokens, at + 1);
    return word.equals("fn") || OPENINGS.containsKey(word);
  }

  /** Tools declare the standard's DOUBLE PRECISION, which Spark calls DOUBLE. */
  private static boolean isPrecisionOfDouble(List<Token> tokens, int at) {
    return at >= 2
        && tokens.get(at).is("precision")
        && tokens.get(at - 1).is("double")
        && tokens.get(at - 2).isName()
        && !Set.of("select", "distinct", "all", "from", "join")
            .contains(tokens.get(at - 2).keyword());
  }

  /** Adds tokens so that the first cannot join what comes before it. */
  private static void addApart(List<Token> out, String gap, List<Token> added) {
    boolean mayJoin = !out.isEmpty() && !out.get(out.size() - 1).is("(");
    for (int i = 0; i < added.size(); i++) {
      Token token = added.get(i);
      out.add(i > 0 ? token : token.withGap(gap.isEmpty() && mayJoin ? " " : gap));
    }
  }

  private static List<Token> plain(String word, List<Token> body) {
    List<Token> out = new ArrayList<>(SqlLexer.tokens(OPENINGS.getOrDefault(word, "")));
    addApart(out, " ", body);
    return out;
  }

  private static List<Token> function(List<Token> call) throws SQLException {
    if (call.isEmpty()) {
      throw bad("the escape {fn} names no function");
    }
    if (!Tokens.keywordAt(call, 1).equals("(") || Tokens.closing(call, 1) != call.size() - 1) {
      return call;
    }
    String name = call.get(0).keyword();
    List<List<Token>> arguments = Tokens.split(call.subList(2, call.size() - 1));
    String signature = name + "/" + arguments.size();
    String template =
        switch (signature) {
          case "convert/2" -> "CAST(_1 AS " + sparkType(arguments.get(1)) + ")";
          case "timestampadd/3", "timestampdiff/3" ->
              name + "(" + unit(arguments.get(0)) + ", _2, _3)";
          default -> FUNCTIONS.get(signature);
        };
    if (template == null) {
      return call;
    }
    List<Token> out = new ArrayList<>();
    for (Token token : SqlLexer.tokens(template)) {
      if (token.text().matches("_\\d")) {
        addApart(out, token.gap(), arguments.get(token.text().charAt(1) - '1'));
      } else {
        out.add(token);
      }
    }
    return out;
  }

  private static String sparkType(List<Token> type) throws SQLException {
    String name = onlyWord(type).replaceFirst("^sql_", "");
    return switch (name) {
      case "bigint",
          "integer",
          "smallint",
          "tinyint",
          "boolean",
          "date",
          "time",
          "timestamp",
          "double",
          "binary" ->
          name;
      case "bit" -> "boolean";
      case "real" -> "float";
      case "float" -> "double";
      case "decimal", "numeric" -> "decimal(38, 18)";
      case "char", "varchar", "longvarchar", "nchar", "nvarchar", "longnvarchar", "clob" ->
          "string";
      case "varbinary", "longvarbinary", "blob" -> "binary";
      default ->
          throw bad("{fn CONVERT(value, type)} takes one of JDBC's types, such as SQL_INTEGER");
    };
  }

  private static String unit(List<Token> unit) throws SQLException {
    String name = onlyWord(unit).replaceFirst("^sql_tsi_", "");
    if (!name.matches("(micro|milli)?second|minute|hour|day|week|month|quarter|year")) {
      throw bad(
          "TIMESTAMPADD and TIMESTAMPDIFF take a unit from SQL_TSI_SECOND to SQL_TSI_YEAR, or MILLISECOND or MICROSECOND");
    }
    return name;
  }

  private static String onlyWord(List<Token> tokens) {
    return tokens.size() == 1 ? tokens.get(0).keyword() : "";
  }

  private static SQLException bad(String problem) {
    return SqlErrors.of("42000", "The statement cannot be read: " + problem + ".");
  }
}
