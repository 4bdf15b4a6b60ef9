package dev.kindling.jdbc.internal;

/** The columns that JDBC prescribes for the results of {@link DatabaseMetaData}, as DDL. */
final class MetadataColumns {
  static final String TABLES =
      """
      TABLE_CAT string, TABLE_SCHEM string, TABLE_NAME string, TABLE_TYPE string,
      REMARKS string, TYPE_CAT string, TYPE_SCHEM string, TYPE_NAME string,
      SELF_REFERENCING_COL_NAME string, REF_GENERATION string""";

  static final String COLUMNS =
      """
      TABLE_CAT string, TABLE_SCHEM string, TABLE_NAME string, COLUMN_NAME string,
      DATA_TYPE int, TYPE_NAME string, COLUMN_SIZE int, BUFFER_LENGTH int, DECIMAL_DIGITS int,
      NUM_PREC_RADIX int, NULLABLE int, REMARKS string, COLUMN_DEF string, SQL_DATA_TYPE int,
      SQL_DATETIME_SUB int, CHAR_OCTET_LENGTH int, ORDINAL_POSITION int, IS_NULLABLE string,
      SCOPE_CATALOG string, SCOPE_SCHEMA string, SCOPE_TABLE string, SOURCE_DATA_TYPE short,
      IS_AUTOINCREMENT string, IS_GENERATEDCOLUMN string""";

  static final String FUNCTIONS =
      """
      FUNCTION_CAT string, FUNCTION_SCHEM string, FUNCTION_NAME string, REMARKS string,
      FUNCTION_TYPE short, SPECIFIC_NAME string""";

  static final String TYPE_INFO =
      """
      TYPE_NAME string, DATA_TYPE int, PRECISION int, LITERAL_PREFIX string,
      LITERAL_SUFFIX string, CREATE_PARAMS string, NULLABLE short, CASE_SENSITIVE boolean,
      SEARCHABLE short, UNSIGNED_ATTRIBUTE boolean, FIXED_PREC_SCALE boolean,
      AUTO_INCREMENT boolean, LOCAL_TYPE_NAME string, MINIMUM_SCALE short, MAXIMUM_SCALE short,
      SQL_DATA_TYPE int, SQL_DATETIME_SUB int, NUM_PREC_RADIX int""";

  static final String PROCEDURES =
      """
      PROCEDURE_CAT string, PROCEDURE_SCHEM string, PROCEDURE_NAME string, RESERVED1 string,
      RESERVED2 string, RESERVED3 string, REMARKS string, PROCEDURE_TYPE short,
      SPECIFIC_NAME string""";

  static final String PROCEDURE_COLUMNS =
      """
      PROCEDURE_CAT string, PROCEDURE_SCHEM string, PROCEDURE_NAME string, COLUMN_NAME string,
      COLUMN_TYPE short, DATA_TYPE int, TYPE_NAME string, PRECISION int, LENGTH int,
      SCALE short, RADIX short, NULLABLE short, REMARKS string, COLUMN_DEF string,
      SQL_DATA_TYPE int, SQL_DATETIME_SUB int, CHAR_OCTET_LENGTH int, ORDINAL_POSITION int,
      IS_NULLABLE string, SPECIFIC_NAME string""";

  static final String FUNCTION_COLUMNS =
      """
      FUNCTION_CAT string, FUNCTION_SCHEM string, FUNCTION_NAME string, COLUMN_NAME string,
      COLUMN_TYPE short, DATA_TYPE int, TYPE_NAME string, PRECISION int, LENGTH int,
      SCALE short, RADIX short, NULLABLE short, REMARKS string, CHAR_OCTET_LENGTH int,
      ORDINAL_POSITION int, IS_NULLABLE string, SPECIFIC_NAME string""";

  static final String COLUMN_PRIVILEGES =
      """
      TABLE_CAT string, TABLE_SCHEM string, TABLE_NAME string, COLUMN_NAME string,
      GRANTOR string, GRANTEE string, PRIVILEGE string, IS_GRANTABLE string""";

  static final String TABLE_PRIVILEGES =
      """
      TABLE_CAT string, TABLE_SCHEM string, TABLE_NAME string, GRANTOR string, GRANTEE string,
      PRIVILEGE string, IS_GRANTABLE string""";

  static final String ROW_IDENTIFIERS =
      """
      SCOPE short, COLUMN_NAME string, DATA_TYPE int, TYPE_NAME string, COLUMN_SIZE int,
      BUFFER_LENGTH int, DECIMAL_DIGITS short, PSEUDO_COLUMN short""";

  static final String PRIMARY_KEYS =
      """
      TABLE_CAT string, TABLE_SCHEM string, TABLE_NAME string, COLUMN_NAME string,
      KEY_SEQ short, PK_NAME string""";

  static final String FOREIGN_KEYS =
      """
      PKTABLE_CAT string, PKTABLE_SCHEM string, PKTABLE_NAME string, PKCOLUMN_NAME string,
      FKTABLE_CAT string, FKTABLE_SCHEM string, FKTABLE_NAME string, FKCOLUMN_NAME string,
      KEY_SEQ short, UPDATE_RULE short, DELETE_RULE short, FK_NAME string, PK_NAME string,
      DEFERRABILITY short""";

  static final String INDEXES =
      """
      TABLE_CAT string, TABLE_SCHEM string, TABLE_NAME string, NON_UNIQUE boolean,
      INDEX_QUALIFIER string, INDEX_NAME string, TYPE short, ORDINAL_POSITION short,
      COLUMN_NAME string, ASC_OR_DESC string, CARDINALITY long, PAGES long,
      FILTER_CONDITION string""";

  static final String NAMED_TYPES =
      """
      TYPE_CAT string, TYPE_SCHEM string, TYPE_NAME string, CLASS_NAME string, DATA_TYPE int,
      REMARKS string, BASE_TYPE short""";

  static final String SUPER_TYPES =
      """
      TYPE_CAT string, TYPE_SCHEM string, TYPE_NAME string, SUPERTYPE_CAT string,
      SUPERTYPE_SCHEM string, SUPERTYPE_NAME string""";

  static final String SUPER_TABLES =
      """
      TABLE_CAT string, TABLE_SCHEM string, TABLE_NAME string, SUPERTABLE_NAME string""";

  static final String ATTRIBUTES =
      """
      TYPE_CAT string, TYPE_SCHEM string, TYPE_NAME string, ATTR_NAME string, DATA_TYPE int,
      ATTR_TYPE_NAME string, ATTR_SIZE int, DECIMAL_DIGITS int, NUM_PREC_RADIX int,
      NULLABLE int, REMARKS string, ATTR_DEF string, SQL_DATA_TYPE int, SQL_DATETIME_SUB int,
      CHAR_OCTET_LENGTH int, ORDINAL_POSITION int, IS_NULLABLE string, SCOPE_CATALOG string,
      SCOPE_SCHEMA string, SCOPE_TABLE string, SOURCE_DATA_TYPE short""";

  static final String CLIENT_INFO =
      """
      NAME string, MAX_LEN int, DEFAULT_VALUE string, DESCRIPTION string""";

  static final String PSEUDO_COLUMNS =
      """
      TABLE_CAT string, TABLE_SCHEM string, TABLE_NAME string, COLUMN_NAME string,
      DATA_TYPE int, COLUMN_SIZE int, DECIMAL_DIGITS int, NUM_PREC_RADIX int,
      COLUMN_USAGE string, REMARKS string, CHAR_OCTET_LENGTH int, IS_NULLABLE string""";

  private MetadataColumns() {}
}
