package dev.kindling.jdbc.internal;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A statement {@code INSERT INTO table [(columns)] VALUES (...), (...)}.
 *
 * @param columns the names that it lists, which are none if it means all
 * @param rows the expressions of each row
 */
record ValuesInsert(List<String> table, List<String> columns, List<List<List<Token>>> rows) {
  /** Null for a statement of any other form. */
  static @Nullable ValuesInsert of(List<Token> tokens) {
    if (!Tokens.keywordAt(tokens, 0).equals("insert")
        || !Tokens.keywordAt(tokens, 1).equals("into")) {
      return null;
    }
    int at = Tokens.keywordAt(tokens, 2).equals("table") ? 3 : 2;
    List<String> table = Tokens.nameAt(tokens, at);
    if (table.isEmpty() || table.equals(List.of(""))) {
      return null;
    }
    at += 2 * table.size() - 1;
    List<String> columns = new ArrayList<>();
    if (Tokens.keywordAt(tokens, at).equals("(")) {
      int end = Tokens.closing(tokens, at);
      if (end <= at + 1) {
        return null;
      }
      for (List<Token> column : Tokens.split(tokens.subList(at + 1, end))) {
        if (column.size() != 1 || !column.get(0).isName()) {
          return null;
        }
        columns.add(column.get(0).name());
      }
      at = end + 1;
    }
    if (!Tokens.keywordAt(tokens, at).equals("values")) {
      return null;
    }
    List<List<List<Token>>> rows = new ArrayList<>();
    for (List<Token> row : Tokens.split(tokens.subList(at + 1, tokens.size()))) {
      if (!Tokens.keywordAt(row, 0).equals("(") || Tokens.closing(row, 0) != row.size() - 1) {
        return null;
      }
      rows.add(Tokens.split(row.subList(1, row.size() - 1)));
    }
    return rows.isEmpty() ? null : new ValuesInsert(table, columns, rows);
  }

  /** The parameter that is the whole of a value, or -1. */
  static int bareParameter(List<Token> value) {
    return value.size() == 1 ? value.get(0).parameter() : -1;
  }
}
