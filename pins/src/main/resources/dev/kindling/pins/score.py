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


def model_input(x):
    # Numbers with nulls arrive as masked arrays, where most models know only NaN.
    masked = [name for name, kind in x.dtypes.items() if kind.kind in "iuf" and not isinstance(kind, np.dtype)]
    x = x.astype(dict.fromkeys(masked, "float64"))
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
