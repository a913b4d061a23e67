import numpy as np
import pandas as pd
from tf_support import old_pandas

times = pd.date_range("2012-12-29", periods=8, freq="12h")
load = pd.Series(np.arange(8.0), times)
stamps = pd.Series(times)
results = {
    "step": pd.Timedelta(pd.date_range("2012-03-01", periods=2, freq="5min").freq).total_seconds(),
    "months": load.resample("ME").sum().tolist(),
    "years": load.groupby(pd.Grouper(freq="YE-DEC")).mean(numeric_only=True).tolist(),
    "hours": stamps.dt.floor("5h").dt.hour.tolist(),
    "weeks": (old_pandas.week(stamps.dt) - 2).tolist() + old_pandas.weekofyear(times).tolist() + [old_pandas.weekofyear(times[0])],
    "days": stamps.dt.day_name().tolist(),
    "columns": np.hstack([old_pandas.unlabelled(load)[:, None], old_pandas.unlabelled(times.hour)[:, np.newaxis]]).tolist(),
}
