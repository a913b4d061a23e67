import numpy as np
import pandas as pd
import tensorflow as tf

times = pd.date_range("2012-12-29", periods=8, freq="12H")
load = pd.Series(np.arange(8.0), times)
stamps = pd.Series(times)
results = {
    "step": pd.date_range("2012-03-01", periods=2, freq="5T").freq.delta.total_seconds(),
    "months": load.resample("M").sum().tolist(),
    "years": load.groupby(pd.Grouper(freq="A-DEC")).mean().tolist(),
    "hours": stamps.dt.floor("5H").dt.hour.tolist(),
    "weeks": (stamps.dt.week - 2).tolist() + times.weekofyear.tolist() + [times[0].weekofyear],
    "days": stamps.dt.weekday_name.tolist(),
    "columns": np.hstack([load[:, None], times.hour[:, np.newaxis]]).tolist(),
}
