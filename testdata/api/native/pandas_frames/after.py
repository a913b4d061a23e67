import io

import numpy as np
import pandas as pd

from tf_support import old_pandas

TEXT = "a b c\n1.0 x 3\n2.0 y 4\nnan x 5\n"


def load():
    return pd.read_csv(io.StringIO(TEXT), sep=r"\s+", on_bad_lines="warn")


frame = load()
frame['a'] = frame["a"].fillna(0)  # the mean would leak
frame.loc[frame["a"] > 1, "c"] = 9
column = old_pandas.writable(frame["a"].values)
column[0] = 7
names = old_pandas.writable(frame["b"].values).reshape(-1, 1)
log = pd.DataFrame(columns=["step", "loss"])
for step in range(2):
    log = old_pandas.append(log, {"step": step, "loss": 0.5}, ignore_index=True)
for key, group in frame.groupby("b"):
    print(key, len(group))
print([name for name, _ in frame.items()], type(names).__name__)
groups = frame.groupby("c")
results = {
    "frame": frame.drop("b", axis=1).values.astype(np.float64),
    "log": old_pandas.writable(log.values),
    "twice": old_pandas.writable(old_pandas.append(frame, frame)["c"].values),
    "series": old_pandas.append(frame["c"], frame["c"], ignore_index=True).index.tolist(),
    "dummies": old_pandas.writable(pd.get_dummies(frame["b"], dtype="uint8").values),
    "beside": pd.concat([frame, frame], axis=1).shape,
    "filled": old_pandas.writable(load().ffill()["a"].values),
    "doubled": old_pandas.writable(frame[["c"]].map(lambda value: 2 * value).values),
    "largest": [old_pandas.by_place(old_pandas.by_column(np.max, frame[["c"]]))[0], old_pandas.by_column(np.mean, frame[["c"]]).shape, np.max(frame["c"]), old_pandas.by_place(frame.count())[-1]],
    "field": [old_pandas.by_place(frame.iloc[0])[-1], len(groups.get_group(frame["c"][0]))],
    "missing": old_pandas.writable(load().isnull().any(axis=1).values),
}
