"""Runs a model's script, which prints once after each step, and times the steps. Also runs on Python 3.7.

Arguments: the script, and the most seconds to give it.
"""

import builtins
import json
import os
import resource
import runpy
import statistics
import sys
import time

from tensorflow.python.framework import func_graph

WARM_UP, MOST_STEPS = 50, 10_000


def megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def main() -> None:
    script, seconds = sys.argv[1], float(sys.argv[2])
    times, warm_megabytes, late_traces = [time.perf_counter()], 0.0, 0
    trace = func_graph.func_graph_from_py_func

    def counted_trace(*args: object, **kwargs: object) -> object:
        nonlocal late_traces
        late_traces += len(times) > 1
        return trace(*args, **kwargs)

    def step_done(*_: object) -> None:
        nonlocal warm_megabytes
        times.append(time.perf_counter())
        if len(times) == WARM_UP:
            warm_megabytes = megabytes()
        if len(times) > MOST_STEPS or (len(times) > 2 * WARM_UP and times[-1] - times[1] > seconds):
            raise SystemExit

    func_graph.func_graph_from_py_func = counted_trace
    show, builtins.print = print, step_done
    sys.path[0] = os.path.dirname(script)
    try:
        runpy.run_path(script, run_name="__main__")
    except SystemExit:
        durations = [end - start for start, end in zip(times[WARM_UP:], times[WARM_UP + 1 :])]
        result = {
            "step": statistics.median(durations),
            "first": times[1] - times[0],
            "steps": len(times) - 1,
            "growth": megabytes() - warm_megabytes,
            "late_traces": late_traces,
        }
        show(json.dumps(result))


if __name__ == "__main__":
    main()
