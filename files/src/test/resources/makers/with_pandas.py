"""Writes the samples pandas.* and pyarrow.*. Run it in ../samples, with pandas, pyarrow and XlsxWriter."""
import datetime as dt
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.feather as feather
import pyarrow.parquet as pq

plain = pd.DataFrame({
    "id": [1, None, 3],
    "x": [0.1 + 0.2, None, -2.5],
    "text": ['a, "b"', None, "é😀"],
    "ok": [True, None, False],
    "at": pd.to_datetime(["2026-03-14 12:30:01", None, "1969-12-31 23:59:59"]),
})
plain.to_csv("pandas.csv", index=False)
plain.to_csv("pandas.tsv.gz", index=False, sep="\t")
plain.drop(columns=["x", "at"]).to_json("pandas.json")
plain.drop(index=1).to_excel("pandas.xlsx", index=False, engine="xlsxwriter")

typed = pd.DataFrame({
    "kind": pd.Categorical(["lo", None, "hi"]),
    "u8": np.array([0, 1, 255], "uint8"),
    "u16": np.array([0, 1, 65535], "uint16"),
    "u32": np.array([0, 1, 2**32 - 1], "uint32"),
    "u64": np.array([0, 1, 2**64 - 1], "uint64"),
    "half": np.array([1.5, 2**-24, -65504], "float16"),
    "at": pd.to_datetime(["2026-03-14 12:30:01.000001", None, "1969-12-31 23:59:59.000000"]).as_unit("ns").tz_localize("Europe/Berlin"),
    "took": pd.to_timedelta([90, None, -1], unit="s"),
    "day": [dt.date(2026, 3, 14), None, dt.date(1, 1, 1)],
    "cost": [Decimal("1.50"), None, Decimal("-99999.99")],
    "tags": [["a", None], None, []],
    "point": [{"x": 1, "ys": [[1.5], []]}, None, {"x": None, "ys": None}],
    "none": [None, None, None],
})
typed.to_parquet("pandas.parquet")
typed.to_feather("pandas.feather")
table = pa.Table.from_pandas(typed)
feather.write_feather(table, "pyarrow-zstd.feather", compression="zstd")
for codec in ["gzip", "brotli", "zstd", "lz4", "none"]:
    pq.write_table(table.replace_schema_metadata(), f"pyarrow-{codec}.parquet", compression=codec, row_group_size=2,
                   data_page_version="2.0", write_statistics=False, use_dictionary=codec == "none")

rare = pa.table({
    "pair": pa.array([[1, 2], None, [3, None]], pa.list_(pa.int8(), 2)),
    "code": pa.array([b"ab", None, b"\0\xff"], pa.binary(2)),
    "day": pa.array([dt.date(2026, 3, 14), None, dt.date(1969, 12, 31)], pa.date64()),
    "clock": pa.array([dt.time(1, 2, 3), None, dt.time(23, 59)], pa.time32("ms")),
    "wide": pa.array([Decimal("1.5"), None, Decimal("-2.5")], pa.decimal256(20, 1)),
    "counts": pa.array([[("a", 1), ("b", None)], None, []], pa.map_(pa.string(), pa.int32())),
})
feather.write_feather(rare, "pyarrow-rare.feather")
pq.write_table(rare.drop_columns("pair"), "pyarrow-rare.parquet")
pq.write_table(table.select(["at"]).replace_schema_metadata(), "pyarrow-int96.parquet", use_deprecated_int96_timestamps=True)

years = pd.DataFrame({"p": pd.period_range("2020-01", periods=2, freq="M")}, index=pd.RangeIndex(2019, 2023, 2, name="year"))
years.to_parquet("pandas-years.parquet")
years.to_feather("pandas-years.feather")
