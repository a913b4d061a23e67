from numpy import *

results = {"matrix": mat([[1.0, 2.0]]).T * Inf}
