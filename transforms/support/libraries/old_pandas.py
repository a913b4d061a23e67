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
