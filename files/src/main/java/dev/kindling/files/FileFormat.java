package dev.kindling.files;

/** The formats of data files. */
public enum FileFormat {
  CSV,
  TSV,
  JSON,
  JSONL,
  PARQUET,
  ARROW,
  ARROW_STREAM,
  XLSX,
  RDS
}
