"""Lets the program's threads take turns, so that both sides interleave them alike.

One thread runs until it ends or has to wait. Then the next one does, in the order in which they were started.
"""

from __future__ import annotations

import _thread
import contextlib
import os
import queue
import threading
import time
from typing import Any, Callable, Iterator

from ..records.places import Places, frames

_now, _cpu_time, _sleep = time.monotonic, time.process_time, time.sleep
# These wait on their caller's behalf.
_RELAYS = ("threads.py", "threading.py", "queue.py", "_base.py", "thread.py", "pool.py", "coordinator.py")
# A thread that waits where this module cannot see it, or never waits, loses its turn after so many seconds.
_IDLE, _SPINNING = 0.25, 10
# A wait with a time limit ends when no other thread can go on, or after so many rounds, whatever the machine's speed.
_MOST_ROUNDS = 100


class Threads:
    def __init__(self, places: Places) -> None:
        self._places = places
        self._installed = False
        # Whether a thread ran out of turn, so that the order of steps was left to chance.
        self.unordered = False
        self.in_step = False
        self.stepping: set[int] = set()
        self._started: list[threading.Thread] = []
        self._reset()

    def _reset(self) -> None:
        self._mutex = _thread.allocate_lock()
        self._holder: Any = threading.current_thread()
        # The threads that take turns, each with a lock that is released when its turn comes.
        self._gates: dict[Any, Any] = {self._holder: _closed_gate()}
        self._ended: set[Any] = set()
        self._handovers = self._progress = 0

    def install(self) -> None:
        self._installed = True
        os.register_at_fork(after_in_child=self._reset)
        start, join, sleep, lock, reentrant = (
            threading.Thread.start,
            threading.Thread.join,
            time.sleep,
            _thread.allocate_lock,
            threading.RLock,
        )

        def start_in_turn(thread: threading.Thread) -> None:
            if self._is_asked_by_program():
                self._enrol(thread)
            start(thread)

        def join_in_turn(thread: threading.Thread, timeout: float | None = None) -> None:
            waits = thread in self._started and self._is_asked_by_program()
            if not waits or self.wait(lambda: thread in self._ended, timeout):
                join(thread, None if waits else timeout)

        def sleep_in_turn(seconds: float) -> None:
            if len(self._gates) > 1 and self._is_asked_by_program():
                self._progress += 1
                self._pass_on()
                seconds = min(seconds, 0.001)
            sleep(seconds)

        def make_lock() -> Any:
            return _Lock(self) if self._is_asked_by_program() else lock()

        patches: list[tuple[Any, str, Any]] = [
            (threading.Thread, "start", start_in_turn),
            (threading.Thread, "join", join_in_turn),
            (time, "sleep", sleep_in_turn),
            (threading, "Lock", make_lock),
            # Conditions wait on one of these, and so do events, queues and futures.
            (threading, "_allocate_lock", make_lock),
            (threading, "RLock", lambda: vars(threading)["_PyRLock"]() if self._is_asked_by_program() else reentrant()),
            (queue, "SimpleQueue", vars(queue)["_PySimpleQueue"]),
        ]
        for owner, name, replacement in patches:
            setattr(owner, name, replacement)

    def _is_asked_by_program(self) -> bool:
        for frame in frames():
            file = frame.f_code.co_filename
            if self._places.path_of(file):
                return True
            # A new thread reports at once that it has started, before it waits for its turn.
            if os.path.basename(file) not in _RELAYS or frame.f_code is _START:
                return False
        return threading.current_thread() in self._started

    def _enrol(self, thread: threading.Thread) -> None:
        run = thread.run

        def run_in_turn() -> None:
            self._take_turn()
            try:
                run()
            finally:
                self._ended.add(thread)
                self.leave()

        thread.run = run_in_turn  # type: ignore[method-assign]
        self._started.append(thread)
        with self._mutex:
            self._gates[thread] = _closed_gate()

    def wait(self, ready: Callable[[], bool], timeout: float | None) -> bool:
        """Lets the others run until `ready()`. False if the time ran out."""
        deadline, rounds, stuck = None if timeout is None else _now() + timeout, 0, False
        while not ready():
            if deadline is not None and _now() >= deadline and (stuck or rounds >= _MOST_ROUNDS):
                return False
            before = self._progress
            self._pass_on()
            stuck = self._progress == before
            rounds += not stuck
            if stuck:
                _sleep(0.001)
        self._progress += 1
        return True

    def _pass_on(self) -> None:
        with self._mutex:
            self._hand_over()
        self._take_turn()

    def leave(self) -> None:
        """The thread goes on out of turn, until its next step or wait."""
        with self._mutex:
            self._progress += 1
            self._hand_over()
            self._gates.pop(threading.current_thread(), None)
            self._holder = self._holder if self._holder in self._gates else None

    def _hand_over(self) -> None:
        if self._holder is threading.current_thread():
            order = list(self._gates)
            self._holder = order[(order.index(self._holder) + 1) % len(order)]
            self._handovers += 1
            if self._gates[self._holder].locked():
                self._gates[self._holder].release()

    def _take_turn(self) -> None:
        me, held = threading.current_thread(), 0.0
        while True:
            with self._mutex:
                gate = self._gates.setdefault(me, _closed_gate())
                if self._holder in (me, None):
                    self._holder = me
                    return
                handovers, cpu = self._handovers, _cpu_time()
            gate.acquire(timeout=_IDLE)
            with self._mutex:
                held = held + _IDLE if handovers == self._handovers and self._holder not in (me, None) else 0
                if held and (_cpu_time() - cpu < _IDLE / 50 or (held > _SPINNING and not self.in_step)):
                    del self._gates[self._holder]
                    self._holder, self._handovers, self.unordered = me, handovers + 1, True

    def is_watched(self) -> bool:
        """Whether the program's own code runs on this thread, and not as a callback from inside a step."""
        thread = threading.current_thread()
        if thread is threading.main_thread():
            return True
        if not self._installed or type(thread).__name__ == "_DummyThread":
            return False
        return any(self._places.path_of(frame.f_code.co_filename) for frame in frames())

    @contextlib.contextmanager
    def step(self) -> Iterator[None]:
        if self._installed:
            thread = threading.current_thread()
            self.unordered |= thread is not threading.main_thread() and thread not in self._started
            self._take_turn()
        self.stepping.add(id(threading.current_thread()))
        outer, self.in_step = self.in_step, True
        try:
            yield
        finally:
            self.in_step = outer

    def is_alone(self) -> bool:
        """Whether this is the main thread, and no other could be left waiting for it."""
        others = (thread for thread in list(self._gates) if thread in self._started and not thread.daemon)
        return threading.current_thread() is threading.main_thread() and not any(others)

    def finish(self, activity: Callable[[], int]) -> None:
        """Waits, as Python does at its exit, for the threads that still take steps."""
        for thread in self._started:
            before = None
            while not thread.daemon and thread not in self._ended and before != activity():
                before = activity()
                self.wait(lambda thread=thread: thread in self._ended, _IDLE)  # type: ignore[misc]


class _Lock:
    """A lock that hands the turn on while it cannot be had."""

    def __init__(self, threads: Threads) -> None:
        self._threads, self._lock = threads, _thread.allocate_lock()
        self.release, self.locked = self._lock.release, self._lock.locked

    def acquire(self, blocking: bool = True, timeout: float = -1) -> bool:
        if self._lock.acquire(False):
            return True
        return bool(blocking) and self._threads.wait(
            lambda: self._lock.acquire(False), None if timeout < 0 else timeout
        )

    __enter__ = acquire

    def __exit__(self, *error: Any) -> None:
        self.release()

    def _at_fork_reinit(self) -> None:
        if self.locked():
            self.release()


_START = threading.Thread.start.__code__


def _closed_gate() -> Any:
    gate = _thread.allocate_lock()
    gate.acquire()
    return gate
