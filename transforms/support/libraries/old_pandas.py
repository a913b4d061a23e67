"""What pandas 1 did, and pandas 3 does not. A value of any other kind is treated as the program would have."""

import contextlib
from typing import Any

import numpy as np
import pandas as pd  # type: ignore[import-untyped]


def writable(values: Any) -> Any:
    """The `values` of a frame or series as they were: an array, also for text, that can be changed."""
    if isinstance(getattr(values, "dtype", None), pd.StringDtype):
        return np.array(values, object)
    if isinstance(values, np.ndarray) and not values.flags.writeable:
        with contextlib.suppress(ValueError):
            values.flags.writeable = True
        return values if values.flags.writeable else values.copy()
    return values


def unlabelled(values: Any) -> Any:
    """A series or an index as the array that it became when an axis was added."""
    return values.to_numpy() if isinstance(values, pd.Series | pd.Index) else values


def week(dates: Any) -> Any:
    return dates.week if hasattr(dates, "week") else weekofyear(dates)


def weekofyear(dates: Any) -> Any:
    if hasattr(dates, "weekofyear"):
        return dates.weekofyear
    weeks = dates.isocalendar().week
    weeks = weeks.astype("float64" if weeks.hasnans else "int64")
    return pd.Index(weeks.to_numpy()) if isinstance(dates, pd.Index) else weeks


def append(table: Any, other: Any, *args: Any, **options: Any) -> Any:
    if hasattr(table, "append"):
        return table.append(other, *args, **options)
    options |= dict(zip(("ignore_index", "verify_integrity", "sort"), args, strict=False))
    parts = list(other) if isinstance(other, list | tuple) else [other]
    if isinstance(table, pd.DataFrame) and isinstance(other, dict | pd.Series):
        parts = [pd.Series(other).to_frame().T.infer_objects()]
    elif isinstance(table, pd.DataFrame) and parts and not isinstance(parts[0], pd.DataFrame):
        parts = [pd.DataFrame(parts)]
    joined = pd.concat([table, *parts], **options)
    if isinstance(table, pd.DataFrame) and not len(table) and isinstance(other, dict | pd.Series):
        return joined.infer_objects()
    return joined


def ix(table: Any) -> Any:
    """`table.ix`: whole numbers are positions on an axis whose labels are no numbers, and all else is a label."""
    return _Indexer(table) if isinstance(table, pd.DataFrame | pd.Series) else table.ix


def by_place(values: Any) -> Any:
    """In a series whose labels are no numbers, a whole number was a position."""
    return _Indexer(values) if isinstance(values, pd.Series) else values


def by_column(reduction: Any, values: Any) -> Any:
    return reduction(values, axis=0) if isinstance(values, pd.DataFrame) else reduction(values)


class _Indexer:
    def __init__(self, table: Any) -> None:
        self.table = table

    def __getitem__(self, key: Any) -> Any:
        indexer, key = self._resolved(key)
        return indexer[key]

    def __setitem__(self, key: Any, value: Any) -> None:
        indexer, key = self._resolved(key)
        indexer[key] = value

    def _resolved(self, key: Any) -> tuple[Any, Any]:
        pairs = list(zip(self.table.axes, key if isinstance(key, tuple) else (key,), strict=False))
        if not any(_is_position(axis, part) for axis, part in pairs):
            return self.table.loc, key
        places = [
            part if _is_position(axis, part) else np.asarray(pd.Series(range(len(axis)), axis).loc[part]).tolist()
            for axis, part in pairs
        ]
        return self.table.iloc, tuple(places) if isinstance(key, tuple) else places[0]


def _is_position(axis: Any, key: Any) -> bool:
    if axis.inferred_type in ("integer", "floating", "mixed-integer", "empty") or axis.nlevels > 1:
        return False
    parts = [end for end in (key.start, key.stop) if end is not None] if isinstance(key, slice) else key
    return np.size(parts) > 0 and np.asarray(parts).dtype.kind in "iu"
