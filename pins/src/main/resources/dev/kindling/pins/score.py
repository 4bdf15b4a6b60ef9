# Scores with the model in model_file as vetiver's handlers do, and needs no vetiver.
import joblib
import numpy as np
import pandas as pd

predict_options = None
method = "predict" if predict_options is None else predict_options["type"][0]
method = "predict_proba" if method == "prob" else method
model = joblib.load(model_file)
if not callable(getattr(model, method, None)):
    raise TypeError(f"the pin holds a {type(model).__name__}, which has no method {method}")


def parts(value, seen):
    """The estimators inside a model, such as the steps of a pipeline."""
    if id(value) in seen:
        return
    seen.add(id(value))
    if isinstance(value, (list, tuple)):
        for item in value:
            yield from parts(item, seen)
    elif hasattr(value, "get_params") and not isinstance(value, type):
        yield value
        for item in getattr(value, "__dict__", {}).values():
            yield from parts(item, seen)


# To scikit-learn, None and NaN are different categories. Its encoders show which one they saw in
# training: by column, or under the name None where an earlier step has dropped the names.
categories = {}
imputes_none = False
for part in parts(model, set()):
    imputes_none |= getattr(part, "missing_values", np.nan) is None
    known = getattr(part, "categories_", [])
    for name, values in zip(getattr(part, "feature_names_in_", [None] * len(known)), known):
        if getattr(values, "dtype", None) == object:
            categories.setdefault(name, []).extend(value for value in values if not isinstance(value, str))


def as_trained(column):
    """The column with the plain type and the missing value that the model knows."""
    known = categories.get(column.name, categories.get(None, []))
    is_masked = not isinstance(column.dtype, np.dtype)
    is_flag = column.dtype.kind == "b" and (is_masked or any(isinstance(value, (bool, np.bool_)) for value in known))
    takes_none = any(value is None for value in known) or (imputes_none and column.name not in categories)
    if is_flag or column.name in categories or (takes_none and column.dtype.kind == "O"):
        values = column.to_numpy(dtype=object, copy=True)
        values[column.isna().to_numpy()] = None if takes_none else np.nan
        return pd.Series(values, index=column.index, dtype=object)
    return column.astype("float64") if is_masked and column.dtype.kind in "iuf" else column


def model_input(x):
    x = pd.DataFrame({name: as_trained(x[name]) for name in x.columns})
    names = getattr(model, "feature_names_in_", None)
    if names is not None:
        absent = [name for name in names if name not in x.columns]
        if absent:
            raise ValueError("the input lacks columns that the model was fitted on: " + ", ".join(absent))
        return x[list(names)]
    if list(x.columns) == [str(i) for i in range(x.shape[1])]:
        x = x.to_numpy()
    if type(model).__module__.startswith("xgboost") and type(model).__name__ == "Booster":
        import xgboost

        return xgboost.DMatrix(x)
    return x


def score(x):
    result = getattr(model, method)(model_input(x))
    if isinstance(result, (pd.Series, pd.DataFrame)) and len(result) == len(x):
        if not result.index.equals(x.index) and result.index.isin(x.index).all():
            raise ValueError("the model returned its rows in another order than it got them, as their index shows")
    values = np.asarray(result)
    if values.dtype.kind == "f":
        values = values.astype("float64")
    if values.ndim == 1:
        return pd.DataFrame({method: values})
    classes = getattr(model, "classes_", ())
    if method.endswith("proba") and values.ndim == 2 and values.shape[1] == len(classes):
        return pd.DataFrame(values, columns=[f"{method}_{label}" for label in classes])
    return pd.DataFrame({method: values.tolist()})
