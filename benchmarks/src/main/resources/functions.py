"""The pandas functions that PySpark and Kindling both run."""

import pandas as pd


def products(frame):
    return frame.a * frame.b + frame.c * frame.d


def per_partition(frames):
    yield pd.DataFrame({"x": [sum(products(frame).sum() for frame in frames)]})


def per_group(frame):
    return pd.DataFrame({"k": [frame.k.iloc[0]], "x": [products(frame).sum()]})


def per_row(frames):
    for frame in frames:
        yield frame.assign(x=products(frame))
