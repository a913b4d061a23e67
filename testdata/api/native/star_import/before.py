from tensorflow import *

results = {"sum": reduce_sum(log(constant([[1.0, 2.0]])), reduction_indices=1, keep_dims=True)}
