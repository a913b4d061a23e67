import io

import numpy as np
import pandas as pd

TEXT = "a b c\n1.0 x 3\n2.0 y 4\nnan x 5\n"


def load():
    return pd.read_csv(io.StringIO(TEXT), delim_whitespace=True, error_bad_lines=False)


frame = load()
frame["a"].fillna(0, inplace=True)  # the mean would leak
frame["c"][frame["a"] > 1] = 9
column = frame["a"].values
column[0] = 7
names = frame["b"].values.reshape(-1, 1)
log = pd.DataFrame(columns=["step", "loss"])
for step in range(2):
    log = log.append({"step": step, "loss": 0.5}, ignore_index=True)
for key, group in frame.groupby(["b"]):
    print(key, len(group))
print([name for name, _ in frame.iteritems()], type(names).__name__)
groups = frame.groupby(["c"])
results = {
    "frame": frame.drop("b", 1).values.astype(np.float64),
    "log": log.values,
    "twice": frame.append(frame)["c"].values,
    "series": frame["c"].append(frame["c"], ignore_index=True).index.tolist(),
    "dummies": pd.get_dummies(frame["b"]).values,
    "beside": pd.concat([frame, frame], 1).shape,
    "filled": load().fillna(method="ffill")["a"].values,
    "doubled": frame[["c"]].applymap(lambda value: 2 * value).values,
    "largest": [np.max(frame[["c"]])[0], np.mean(frame[["c"]]).shape, np.max(frame["c"]), frame.count()[-1]],
    "field": [frame.iloc[0][-1], len(groups.get_group(frame["c"][0]))],
    "missing": load().isnull().any(1).values,
}
