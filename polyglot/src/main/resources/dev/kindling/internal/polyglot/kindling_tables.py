"""Between Arrow, in which rows travel, and what a function takes and returns. No value changes on the way."""

import collections.abc
import datetime
import decimal
import itertools
import numbers
import os
import re
import warnings

import numpy as np
import pandas as pd
import pyarrow as pa

from kindling_refusal import Refusal

T = pa.types
COPIES_ON_WRITE = int(pd.__version__.split(".")[0]) >= 3
PLAIN = {np.dtype(name) for name in ("float64", "float32", "int64", "int32")}
UNREAD_STATUS = 113
END_OF_STREAM = b"\xff\xff\xff\xff\0\0\0\0"


# ---- To the function ----

def read(stream):
    """After half a table the channel is of no use, so the worker ends, with a status that says why."""
    try:
        return pa.ipc.open_stream(stream).read_all()
    except MemoryError as error:
        os.write(2, f"{error!r}\n".encode())
        os._exit(UNREAD_STATUS)


def is_number(kind):
    return T.is_integer(kind) or T.is_floating(kind) or T.is_boolean(kind)


def numbers_of(column):
    """A NumPy array that may be written to, with zero for null."""
    if column.null_count:
        column = column.fill_null(False if T.is_boolean(column.type) else 0)
    chunks = column.chunks if isinstance(column, pa.ChunkedArray) else [column]
    return np.concatenate([chunk.to_numpy(zero_copy_only=False) for chunk in chunks] or [np.empty(0, column.type.to_pandas_dtype())])


def nulls_of(column):
    return numbers_of(column.is_null())


def to_values(column, arrays=False):
    """Plain Python values. With `arrays`, a list of numbers with no null is a NumPy array, as in PySpark."""
    kind = column.type
    if isinstance(column, pa.ChunkedArray):
        return [value for chunk in column.chunks for value in to_values(chunk, arrays)]
    if T.is_struct(kind):
        fields = [(field.name, to_values(child, arrays)) for field, child in zip(kind, column.flatten())]
        values = [{name: items[row] for name, items in fields} for row in range(len(column))]
    elif T.is_map(kind) or T.is_list(kind):
        ends = column.offsets.to_pylist()
        child = column.values.slice(ends[0], ends[-1] - ends[0])
        runs = [slice(start - ends[0], stop - ends[0]) for start, stop in zip(ends, ends[1:])]
        if T.is_map(kind):
            keys, items = child.flatten()
            keys, items = to_values(keys), to_values(items, arrays)
            values = [dict(zip(keys[run], items[run])) for run in runs]
        elif arrays and is_number(child.type):
            items, nulls = numbers_of(child), nulls_of(child)
            values = [child[run].to_pylist() if child.null_count and nulls[run].any() else items[run] for run in runs]
        else:
            items = to_values(child, arrays)
            values = [items[run] for run in runs]
    else:
        # Python's times end at microseconds, and the cast refuses to drop more.
        return (column.cast(pa.time64("us")) if T.is_time(kind) else column).to_pylist()
    return [None if null else value for value, null in zip(values, nulls_of(column))] if column.null_count else values


def to_column(name, column, masks=True):
    kind = column.type
    try:
        if is_number(kind):
            values = numbers_of(column)
            if not (masks and column.null_count):
                return values
            masked = {"b": pd.arrays.BooleanArray, "i": pd.arrays.IntegerArray, "f": pd.arrays.FloatingArray}
            return masked[values.dtype.kind](values, nulls_of(column))
        if T.is_string(kind) or T.is_timestamp(kind) or T.is_duration(kind):
            series = column.to_pandas()
            if not T.is_string(kind) and series.isna().sum() != column.null_count:
                raise ValueError("pandas takes the lowest time for a missing one")
            return series.copy()
        return pd.Series(to_values(column, arrays=True), dtype=object)
    except MemoryError:
        raise  # Arrow's own is an ArrowException too.
    except (ValueError, OverflowError, TypeError, pa.ArrowException) as error:
        raise Refusal(f"Python cannot hold the values of column `{name}`: {error}", "Cast the column to another type, or drop it.")


def frame_of(names, columns, rows):
    frame = pd.DataFrame(dict(enumerate(columns)), index=pd.RangeIndex(rows), copy=False)
    # A name is found several times faster in an index of objects than in pandas 3's index of text.
    frame.columns = pd.Index(names, dtype=object)
    # A copy joins the columns. pandas warns of a wide frame whose columns lie apart.
    return frame.copy() if len(names) > 50 else frame


def to_pandas(table, masks=True):
    names = table.column_names
    return frame_of(names, [to_column(name, column, masks) for name, column in zip(names, table.columns)], table.num_rows)


class Cutter:
    """Reads the rows of some parts, and gives each part as it would be had it come alone."""

    def __init__(self, stream, sizes):
        self.ends = [0, *itertools.accumulate(sizes)]
        self.table = read(stream)
        self.whole = None
        if len(sizes) > 1:
            try:
                self.whole = to_pandas(self.table, masks=False).copy()
            except (Refusal, MemoryError):
                return  # Only the parts that hold the value fail.
            self.nulls = [nulls_of(column) for column in self.table.columns if column.null_count and is_number(column.type)]

    def part(self, index):
        start, stop = self.ends[index:index + 2]
        if len(self.ends) == 2:
            table, self.table = self.table, None
            return to_pandas(table)
        if self.whole is None or any(nulls[start:stop].any() for nulls in self.nulls):
            return to_pandas(self.table.slice(start, stop - start))
        frame = self.whole.iloc[start:stop]
        if not COPIES_ON_WRITE:
            frame = frame.copy()
            frame.columns = frame.columns.copy(deep=True)
        frame.index = pd.RangeIndex(stop - start)
        return frame


# ---- From the function ----

class Wishes:
    """What the query asks of a result.

    shapes: for each nested column, {"array": shape}, {"map": shape} or {"struct": {name: shape}}
    declared: the declared names, in the form that `simple_name` gives
    in_step: whether the result must have the rows of `given`, the function's input, in their order
    """

    def __init__(self, shapes, declared, in_step):
        self.shapes = shapes
        self.declared = declared
        self.in_step = in_step
        self.given = None
        self.prefixes = {}

    def shape(self, name, named):
        if self.shapes and not named and simple_name(name) not in self.declared:
            return self.shapes.get("")
        return self.shapes.get(simple_name(name)) if self.shapes else None


def simple_name(name):
    return re.sub(r"[\W_]+", "_", name).strip("_")


def is_missing(value):
    return value is None or value is pd.NA or value is pd.NaT or value is np.ma.masked


def is_nan(value):
    return isinstance(value, (float, np.floating)) and value != value


def kind_of(value):
    if isinstance(value, (bool, np.bool_)):
        return "booleans"
    if isinstance(value, (datetime.timedelta, np.timedelta64)):
        return "durations"
    if isinstance(value, (datetime.datetime, np.datetime64)):
        return "times with a zone" if getattr(value, "tzinfo", None) else "times without a zone"
    if isinstance(value, datetime.time) and value.tzinfo:
        raise TypeError("Spark has no type for a time of day with a zone")
    for name, classes in KINDS:
        if isinstance(value, classes):
            return name
    raise TypeError(f"Spark has no type for a {type(value).__name__}. pickle.dumps(value) makes binary of any object")


KINDS = [("text", str), ("integers", numbers.Integral), ("floats", (float, np.floating)), ("decimals", decimal.Decimal),
         ("bytes", (bytes, bytearray, memoryview)), ("dates", datetime.date), ("times of day", datetime.time),
         ("dicts", collections.abc.Mapping), ("lists", (list, tuple, set, frozenset, range, np.ndarray, pd.Series))]


def from_values(values, shape):
    """Arrow would turn some mixtures into one type by changing values, so the kinds are checked here."""
    kinds = {kind_of(value) for value in values if not is_missing(value) and not is_nan(value)}
    # NaN is a number among numbers. Elsewhere it is how pandas spells a missing value.
    keeps_nan = "floats" in kinds or (not kinds and not shape)
    values = [None if is_missing(value) or (not keeps_nan and is_nan(value)) else value for value in values]
    if kinds == {"dicts"}:
        return from_dicts(values, shape or {})
    if kinds == {"lists"}:
        return from_lists(values, (shape or {}).get("array"))
    if kinds == {"integers", "floats"} or kinds == {"floats"}:
        for value in values:
            if value is not None and not is_nan(value) and float(value) != (int(value) if isinstance(value, numbers.Integral) else value):
                raise ValueError(f"{value} stands among floats, and no double holds it")
        return pa.array([None if value is None else float(value) for value in values], pa.float64())
    if kinds == {"integers"}:
        values = [None if value is None else int(value) for value in values]
        if all(value is None or -2**63 <= value < 2**63 for value in values):
            return pa.array(values, pa.int64())
    if kinds and kinds <= {"integers", "decimals"}:
        values = [decimal.Decimal(int(value)) if isinstance(value, numbers.Integral) else value for value in values]
        if not all(value is None or value.is_finite() for value in values):
            raise ValueError("a decimal must be finite")
        return pa.array(values, pa.decimal128(38, min(38, max([0] + [-value.as_tuple().exponent for value in values if value is not None]))))
    if len(kinds) > 1:
        raise TypeError("it mixes " + " and ".join(sorted(kinds)))
    if any(getattr(value, "nanosecond", 0) or getattr(value, "nanoseconds", 0) for value in values):
        raise ValueError("it has nanoseconds, and Spark keeps microseconds. Round the column first")
    if kinds == {"durations"} and all(value is None or type(value) is datetime.timedelta for value in values):
        return pa.array([None if value is None else value // value.resolution for value in values], pa.duration("us"))
    return pa.array(values)


def offsets_of(values):
    ends = np.cumsum([0] + [0 if value is None else len(value) for value in values])
    return pa.array(ends, pa.int32(), mask=np.array([value is None for value in values] + [False]))


def from_lists(values, shape):
    present = [value for value in values if value is not None]
    plain = all(type(value) is np.ndarray and value.ndim == 1 and value.dtype == present[0].dtype for value in present)
    if plain and present[0].dtype.kind in "biuf":
        child = pa.array(np.concatenate(present))
    else:
        child = from_values([item for value in present for item in value], shape)
    return pa.ListArray.from_arrays(offsets_of(values), child)


def from_dicts(values, shape):
    present = [value for value in values if value is not None]
    names = list(dict.fromkeys(key for value in present for key in value))
    if "map" in shape or not names or not all(isinstance(name, str) for name in names):
        keys = from_values([key for value in present for key in value], None) if names else pa.array([], pa.string())
        if keys.null_count:
            raise ValueError("a map's key cannot be missing")
        items = from_values([item for value in present for item in value.values()], shape.get("map"))
        return pa.MapArray.from_arrays(offsets_of(values), keys, items)
    fields = [from_values([None if value is None else value.get(name) for value in values], shape.get("struct", {}).get(name))
              for name in names]
    return pa.StructArray.from_arrays(fields, names, mask=pa.array([value is None for value in values]))


def to_arrow(values, shape):
    if isinstance(values, (pa.Array, pa.ChunkedArray)):
        return values
    kind = getattr(values, "dtype", None)
    if isinstance(kind, np.dtype) and values.ndim == 1 and kind.kind in "biufmM":
        mask = np.ma.getmaskarray(values) if np.ma.isMaskedArray(values) else None
        if mask is not None and kind.kind in "mM":
            mask = mask | np.isnat(np.asarray(values))
        return pa.array(np.asarray(values), mask=mask, from_pandas=kind.kind in "mM")
    if isinstance(kind, pd.CategoricalDtype):
        categorical = pd.Categorical(values)
        labels = categorical.categories
        labels = labels.astype(str) if isinstance(labels, pd.IntervalIndex) else labels
        return to_arrow(labels, shape).take(pa.array(categorical.codes, mask=categorical.codes < 0))
    if isinstance(kind, pd.SparseDtype):
        return to_arrow(np.asarray(values), shape)
    if isinstance(kind, pd.api.extensions.ExtensionDtype):
        return pa.array(pd.Series(values, copy=False))
    values = list(values)
    if not shape and all(type(value) is str for value in values):
        return pa.array(values, pa.string() if values else pa.null())
    return from_values(values, shape)


def spark_type(kind):
    """The nearest Arrow type that Spark has."""
    def holds(test):
        return getattr(T, test, lambda _: False)(kind)

    if T.is_dictionary(kind):
        return spark_type(kind.value_type)
    if T.is_unsigned_integer(kind):
        return {8: pa.int16(), 16: pa.int32()}.get(kind.bit_width, pa.int64())
    if T.is_float16(kind):
        return pa.float32()
    if T.is_decimal(kind):
        return pa.decimal128(min(38, kind.precision), kind.scale)
    if T.is_date(kind):
        return pa.date32()
    if T.is_time32(kind):
        return pa.time64("us")
    if holds("is_string_view"):
        return pa.large_string()
    if holds("is_binary_view") or T.is_fixed_size_binary(kind):
        return pa.large_binary()
    if T.is_map(kind):
        key, item = spark_type(kind.key_type), spark_type(kind.item_type)
        return kind if (key, item) == (kind.key_type, kind.item_type) else pa.map_(key, item)
    if T.is_list(kind) or T.is_large_list(kind) or T.is_fixed_size_list(kind):
        element = spark_type(kind.value_type)
        return kind if element == kind.value_type and not T.is_fixed_size_list(kind) else pa.large_list(element)
    if T.is_struct(kind):
        return pa.struct([field.with_type(spark_type(field.type)) for field in kind])
    if isinstance(kind, pa.BaseExtensionType):
        raise TypeError(f"Spark has no type for {kind.extension_name}. Convert it, as with astype(str)")
    return kind


READY = {pa.float64(), pa.int64(), pa.int32(), pa.bool_(), pa.string(), pa.large_string()}


def arrow_column(name, values, shape):
    try:
        column = to_arrow(values, shape)
        if column.type not in READY:
            if T.is_dictionary(column.type):
                chunks = column.chunks if isinstance(column, pa.ChunkedArray) else [column]
                kind = spark_type(column.type)
                column = pa.chunked_array([chunk.dictionary.cast(kind).take(chunk.indices) for chunk in chunks], kind)
            elif column.type == pa.uint64() and (numbers_of(column) >> np.uint64(63)).any():
                column = column.cast(pa.decimal128(20, 0))
            if spark_type(column.type) != column.type:
                column = column.cast(spark_type(column.type))
        if isinstance(column, pa.ChunkedArray):
            column = pa.concat_arrays(column.chunks) if column.num_chunks else pa.array([], column.type)
        return column
    except MemoryError:
        raise
    except (ValueError, OverflowError, TypeError, RecursionError, pa.ArrowException) as error:
        raise Refusal(f"the result's column `{name}` cannot go to Spark: {error}", "Convert it in the function.")


def is_column(value):
    return isinstance(value, (list, tuple, range, pd.Series, pd.Index, pd.api.extensions.ExtensionArray, pa.Array, pa.ChunkedArray)) \
        or (isinstance(value, np.ndarray) and value.ndim > 0)


def was_moved(level, given):
    """Whether a level of an index holds the input's row numbers, or one of its columns, in another order."""
    if level.name is None or level.name not in given.columns:
        return level.dtype.kind in "iu" and not level.is_monotonic_increasing and np.array_equal(np.sort(level), np.arange(len(level)))
    column = pd.Index(given[level.name])
    if level.equals(column):
        return False
    # The function may have converted the column first, as with to_datetime.
    return not np.array_equal(pd.factorize(level)[0], pd.factorize(column)[0]) \
        or (level.is_monotonic_increasing and not column.is_monotonic_increasing) or set(level.dropna()) == set(column.dropna())


def require_in_step(index, given):
    if len(index) == len(given) and any(was_moved(index.get_level_values(level), given) for level in range(index.nlevels)):
        raise Refusal("the function returned its rows in another order than it got them, as their index shows",
                      "Put them back in the input's order, as with sort_index(), or droplevel(0).sort_index() after a groupby.")


def index_columns(index, columns, wishes):
    """A named index, as groupby leaves, holds data."""
    found = []
    for level, name in enumerate(index.names):
        if name is None:
            # Once columns are declared, the user has seen which there are.
            if not wishes.declared and len(index) and index.get_level_values(level).inferred_type == "string":
                warnings.warn(f"the result's index, with labels such as {index.get_level_values(level)[0]!r}, is dropped. reset_index() keeps it.")
        elif str(name) in columns:
            if not index.get_level_values(level).equals(pd.Index(columns[str(name)])):
                raise Refusal(f"the result has an index and a column named `{name}`, with other values", "Rename one, or use reset_index(drop=True).")
        elif not wishes.declared or simple_name(str(name)) in wishes.declared:
            found.append((str(name), index.get_level_values(level)))
    return found


def columns_of(value, wishes):
    """Whether the function named the columns, and the name and values of each."""
    if isinstance(value, (pd.DataFrame, pd.Series)) and wishes.in_step:
        require_in_step(value.index, wishes.given)
    if isinstance(value, pd.DataFrame):
        columns = [("_".join(str(part) for part in name if part != "") if isinstance(name, tuple) else str(name), values)
                   for name, values in value.items()]
        index = index_columns(value.index, dict(columns), wishes)
        return bool(index) or not isinstance(value.columns, pd.RangeIndex), index + columns
    if isinstance(value, pd.Series):
        if value.index.names == [None] and len(value) and value.index.is_unique and value.index.inferred_type == "string":
            return True, [(name, value.iloc[i:i + 1]) for i, name in enumerate(value.index)]
        # df.groupby("k").k.count() has one name for its index and its values.
        name = "x" if value.name is None or value.name in value.index.names else str(value.name)
        index = index_columns(value.index, {name: value}, wishes)
        return bool(index), index + [(name, value)]
    if type(value).__module__.partition(".")[0] == "polars" and hasattr(value, "rename"):
        value = value.collect() if hasattr(value, "collect") else value
        if not hasattr(value, "columns"):
            return False, [(value.name or "x", value.to_arrow())]
        value = value.to_arrow()
    if isinstance(value, (pa.Table, pa.RecordBatch)):
        return True, list(zip(value.schema.names, value.columns))
    if isinstance(value, collections.abc.Mapping):
        sizes = {str(name): len(item) for name, item in value.items() if is_column(item)}
        if len(set(sizes.values())) > 1:
            raise Refusal(f"the values of the returned dict differ in length: {sizes}",
                          "Give each the same length. To keep a list in one cell, wrap it in another.")
        series = [item for item in value.values() if isinstance(item, pd.Series)]
        if not all(item.index.equals(series[0].index) for item in series):
            raise Refusal("the Series in the returned dict have different indexes", "Return pd.DataFrame(...) of it, which aligns them.")
        if series and wishes.in_step:
            require_in_step(series[0].index, wishes.given)
        rows = next(iter(sizes.values()), 1)
        return True, [(str(name), item if is_column(item) else [item] * rows) for name, item in value.items()]
    if isinstance(value, np.ndarray) and value.ndim == 2:
        return False, [("x" if value.shape[1] == 1 else str(i), value[:, i]) for i in range(value.shape[1])]
    if isinstance(value, list) and value and all(isinstance(row, collections.abc.Mapping) for row in value):
        return True, [(str(name), [row.get(name) for row in value]) for name in dict.fromkeys(itertools.chain(*value))]
    return False, [("x", value if is_column(value) else [value])]


def encode(value, wishes):
    """Whether the function named the columns, and an Arrow stream of them; None for no rows."""
    if value is None:
        return None
    arrays = plain_numbers(value, wishes)
    if arrays is None:
        return encode_any(value, wishes)
    # Small frames of plain numbers are the commonest result. Those of one shape differ only in their last bytes.
    shape = (len(value), *value.columns.tolist(), *[array.dtype.char for array in arrays])
    ending = b"".join([array.tobytes() + bytes(-array.nbytes % 8) for array in arrays]) + END_OF_STREAM
    if shape in wishes.prefixes:
        return True, wishes.prefixes[shape] + ending
    named, stream = encode_any(value, wishes)
    if named and stream.endswith(ending) and all(type(name) is str for name in value.columns):
        wishes.prefixes[shape] = stream[:-len(ending)]
    return named, stream


def plain_numbers(value, wishes):
    """The arrays of a small frame that holds only signed numbers with no mask, or None."""
    if type(value) is not pd.DataFrame or not 0 < value.size <= 4096 or not hasattr(value, "_iter_column_arrays"):
        return None
    index = value.index
    if index.dtype.kind != "i" or index.name is not None or (wishes.in_step and not index.is_monotonic_increasing):
        return None
    arrays = list(value._iter_column_arrays())
    return arrays if all(type(array) is np.ndarray and array.dtype in PLAIN for array in arrays) else None


def encode_any(value, wishes):
    named, columns = columns_of(value, wishes)
    if not columns:
        return None
    batch = pa.RecordBatch.from_arrays([arrow_column(name, values, wishes.shape(name, named)) for name, values in columns],
                                       [name for name, _ in columns])
    body = batch.serialize()
    if body.size > 2e9:
        raise Refusal("the result takes more than 2 GB", "Return it in pieces, with applyBatches.")
    return named, b"".join((batch.schema.serialize(), body, END_OF_STREAM))
