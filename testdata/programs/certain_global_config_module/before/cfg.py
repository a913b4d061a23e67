_C = {'gain': 2.}
SHIFT = 1.
def get(k):
    return _C[k]
def load(d):
    global SHIFT
    _C.update(d)
    SHIFT = d['shift']
