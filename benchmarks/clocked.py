"""Runs a model's script, which prints once after each step, and times the steps. Also runs on Python 3.7.

The argument is the script. It reports once the script has warmed up. Then each line of input gives it that many
seconds, after which it reports again and waits.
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

WARM_UP = 50


def main() -> None:
    script, show, trace = sys.argv[1], print, func_graph.func_graph_from_py_func
    times, seconds, steps, late_traces = [time.perf_counter()], 0.0, 0, 0

    def counted_trace(*args: object, **kwargs: object) -> object:
        nonlocal late_traces
        late_traces += steps > 0
        return trace(*args, **kwargs)

    def step_done(*_: object) -> None:
        nonlocal times, seconds, steps
        times.append(time.perf_counter())
        steps += 1
        if steps < WARM_UP or times[-1] - times[0] < seconds:
            return
        report = {
            "first": times[1] - times[0],
            "step": statistics.median(end - start for start, end in zip(times, times[1:])),
            "steps": steps,
            "megabytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024,
            "late_traces": late_traces,
        }
        show(json.dumps(report), flush=True)
        seconds = float(sys.stdin.readline() or sys.exit())
        times = [time.perf_counter()]

    func_graph.func_graph_from_py_func = counted_trace
    builtins.print = step_done
    sys.path[0] = os.path.dirname(script)
    runpy.run_path(script, run_name="__main__")


if __name__ == "__main__":
    main()
