class Scaler:
    def __init__(self, mean, spread):
        self.mean, self.spread = mean, spread

    def restore(self, values):
        return values * self.spread + self.mean


def prepare(columns):
    data = {}
    for name, values in columns.items():
        data["raw_" + name] = values
    data["scaler"] = Scaler(columns["y"].mean(), columns["y"].std())
    return data
