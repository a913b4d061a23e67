from numpy import *
from numpy import asmatrix as mat, inf as Inf

results = {"matrix": mat([[1.0, 2.0]]).T * Inf}
