"""Scores loans with XGBoost in PySpark, or trains the model. See Contender.java for the protocol."""
import os
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
import xgboost
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

assert xgboost.__version__ == "2.1.4", "the race needs the version of XGBoost that ModelRace.java names"
model_file, query = sys.argv[1:3]
spark = SparkSession.builder.remote(os.environ["SPARK_REMOTE"].replace("127.0.0.1", "localhost")).getOrCreate()

if sys.argv[3:] == ["train"]:
    loans = spark.sql(query).drop("id").toPandas()
    odds = np.exp(loans.rate / 8 + loans.dti * loans.utilization / 30 + loans.amount / loans.income + loans.delinquencies / 3
                  - loans.fico / 120 - loans.employed / 20)
    defaulted = np.random.default_rng(1).random(len(loans)) < odds / (1 + odds)
    settings = {"objective": "binary:logistic", "max_depth": 6, "eta": 0.1}
    xgboost.train(settings, xgboost.DMatrix(loans.to_numpy(), defaulted), 100).save_model(model_file)
    sys.exit()

saved = bytearray(Path(model_file).read_bytes())


def score(frames):
    model = xgboost.Booster({"nthread": 1}, model_file=saved)
    for loans in frames:
        yield pd.DataFrame({"id": loans.id, "risk": model.inplace_predict(loans.drop(columns="id").to_numpy(np.float32))})


for _ in sys.stdin:
    start = time.perf_counter()
    scored = spark.sql(query).mapInPandas(score, "id long, risk float")
    answer = scored.agg(F.sum(F.col("id") * F.col("risk").cast("double"))).collect()[0][0]
    print(time.perf_counter() - start, answer, flush=True)
