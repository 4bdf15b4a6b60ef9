"""PySpark's way of doing each piece of work. See Contender.java for the protocol."""
import itertools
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


def slow_group(frame):
    time.sleep(frame.a.iloc[0] / 1000)
    return pd.DataFrame({"k": [frame.k.iloc[0]], "n": [len(frame)]})


runs = itertools.count()


def slow_groups():
    rows = spark.sql(query.replace("RUN", str(next(runs))))
    results = rows.groupBy("k").applyInPandas(slow_group, "k long, n int").orderBy("k").collect()
    return sum(place * row.k for place, row in enumerate(results))


def mutates():
    table = spark.range(1000)
    for i in range(int(query)):
        table = table.withColumn(f"c{i}", F.col("id") + i)
    return table.toArrow().columns[-1][-1].as_py()


def ten_verbs():
    table = spark.read.json(query).filter("a > 1").withColumn("b", F.expr("a * 2")).withColumnRenamed("k", "key")
    table = table.withColumn("c", F.expr("b + id")).filter("c > 10").select("key", "c")
    return table.groupBy("key").agg(F.sum("c").alias("total")).orderBy(F.desc("total")).limit(5).collect()[0].total


work = {
    "SLOW_GROUPS": slow_groups,
    "MUTATES": mutates,
    "JSON": ten_verbs,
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
