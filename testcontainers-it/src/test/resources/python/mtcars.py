"""The functions of the mtcars workflow, in pandas."""

import numpy as np
import pandas as pd

count = len


def shape(cars):
    return list(cars.shape)


def same(cars):
    return cars


def three(cars):
    return cars[["mpg", "cyl", "disp"]]


def thriftiest(cars):
    return three(cars)[cars.mpg == cars.mpg.max()]


def upgraded(cars):
    return three(cars).query("mpg > 25").assign(cyl=lambda thrifty: thrifty.cyl + 1)


def fit(cars):
    """Least squares of mpg on the rest. As in R, a term that the earlier ones explain is left out."""
    from scipy.special import stdtr

    terms = pd.concat([pd.Series(1.0, cars.index, name="(Intercept)"), cars.drop(columns="mpg")], axis=1)
    kept = []
    for term in terms:
        if np.linalg.matrix_rank(terms[kept + [term]]) > len(kept):
            kept.append(term)
    inverse = np.linalg.pinv(terms[kept].to_numpy())
    estimate = inverse @ cars.mpg.to_numpy()
    freedom = len(cars) - len(kept)
    sigma = np.linalg.norm(cars.mpg - terms[kept] @ estimate) / np.sqrt(freedom) if freedom else np.nan
    tidy = pd.DataFrame({"estimate": estimate, "std_error": sigma * np.linalg.norm(inverse, axis=1)}, index=kept)
    tidy["statistic"] = tidy.estimate / tidy.std_error
    tidy["p_value"] = 2 * stdtr(freedom, -tidy.statistic.abs())
    return tidy.reindex(terms.columns).rename_axis("term")
