"""How far a stock optimizer moves the results. tests/transforms/native/test_stock_drift.py measures these figures."""

# After 30 steps at a rate of 0.05 on a small table: the largest gap to TF1's weights, in percent of the largest
# distance that a weight moved. 0 stands for less than 0.01.
DRIFT: dict[str, dict[str, float]] = {
    "train.GradientDescentOptimizer": {"dense": 0, "sparse": 0},
    "train.MomentumOptimizer": {"dense": 0, "sparse": 16, "scheduled": 64},
    "train.AdamOptimizer": {"dense": 0, "sparse": 27},
    "train.RMSPropOptimizer": {"dense": 54, "sparse": 98},
    "train.AdagradOptimizer": {"dense": 0, "sparse": 27},
    "train.AdadeltaOptimizer": {"dense": 0, "sparse": 32},
    "train.FtrlOptimizer": {"dense": 0, "sparse": 168},
}
_REASONS = {
    "dense": "Keras starts the mean square at 0, and TF1 at 1",
    "sparse": "Keras treats the rows of a sparse gradient differently",
    "scheduled": "Keras keeps the changing rate inside the velocity",
}


def effect(name: str, situations: list[str]) -> str:
    """`situations` are keys of the table, of which the worst counts."""
    drift, situation = max((DRIFT[name].get(situation, 0), situation) for situation in situations)
    reason, size = (_REASONS[situation], f"{drift:g}%") if drift else ("Only rounding differs", "under 0.01%")
    return f"{reason}: after 30 steps of a test problem, weights were off by {size} of how far they moved."
