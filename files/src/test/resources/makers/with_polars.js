// Writes the samples polars.*. Run it in ../samples, with nodejs-polars, which has the writers of Python's Polars.
const pl = require("nodejs-polars");
const plain = pl.DataFrame([
  pl.Series("id", [1, null, 3], pl.Int64),
  pl.Series("x", [0.5, null, -2], pl.Float64),
  pl.Series("text", ["longer than twelve bytes", null, ""], pl.String),
]);
plain.writeCSV("polars.csv");
plain.writeJSON("polars.jsonl", { format: "lines" });
const typed = plain.withColumns(
  pl.col("text").cast(pl.Categorical).alias("kind"),
  pl.col("id").cast(pl.UInt32).alias("u32"),
  pl.col("id").cast(pl.Duration("ms")).alias("took"),
  pl.concatList([pl.col("text")]).alias("tags"),
  pl.struct([pl.col("id"), pl.col("text")]).alias("both"),
);
typed.writeParquet("polars.parquet", { compression: "zstd" });
typed.writeIPC("polars.arrow");
typed.writeIPC("polars-lz4.arrow", { compression: "lz4" });
