"""PySpark's way of doing each piece of work. See Contender.java for the protocol."""
import os
import sys
import time
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

# PySpark sends by value only the functions of the main module, and its workers cannot import this file.
exec((Path(__file__).parent / "functions.py").read_text())

kind, query = sys.argv[1:3]
spark = SparkSession.builder.remote(os.environ["SPARK_REMOTE"].replace("127.0.0.1", "localhost")).getOrCreate()


def total(table):
    return table.agg(F.sum("x")).collect()[0][0]


if kind == "UPLOAD":
    ids = np.arange(int(query))
    local = {"k": ids.copy(), "a": ids * 0.5, "b": ids * 0.25, "c": ids * 2.0, "d": ids * 3.0}


def upload():
    local["k"] += 1  # A session keeps what it was sent, so each run sends other bytes.
    return total(spark.createDataFrame(pa.table(local)).select(F.col("d").alias("x")))


def collect():
    table = spark.sql(query).toArrow()
    return table.num_rows + table.column(0)[-1].as_py()


work = {
    "FIRST_RESULT": lambda: spark.sql(query).collect()[0][0],
    "COLLECT": collect,
    "UPLOAD": upload,
    "PARTITIONS": lambda: total(spark.sql(query).mapInPandas(per_partition, "x double")),
    "GROUPS": lambda: total(spark.sql(query).groupBy("k").applyInPandas(per_group, "k long, x double")),
    "ROWS": lambda: total(spark.sql(query).mapInPandas(per_row, "k long, a double, b double, c double, d double, x double")),
}[kind]

for _ in sys.stdin:
    start = time.perf_counter()
    answer = work()
    print(time.perf_counter() - start, float(answer), flush=True)
