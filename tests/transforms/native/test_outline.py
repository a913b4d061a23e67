"""The plan's validator, on plans that are written out, and the plan of a small program."""

import logging
from dataclasses import replace

import pytest

from tfmigrate import pipeline
from tfmigrate.core.outcome import Place
from tfmigrate.transforms.native.planning.outline import Call, Entry, Function, Outline, Statement

HIDDEN, LOSS = Statement(Place("a.py", 3), 0, "h = f(x)"), Statement(Place("a.py", 4), 0, "loss = g(h)")
BODY = Entry(HIDDEN, inputs=frozenset("x")), Entry(LOSS, needs=frozenset([HIDDEN]))
STEP = Function(Place("a.py", 4), ("x",), BODY, ("loss",), (Call(Place("a.py", 9), frozenset("x")),))
UNFED = (Call(Place("a.py", 9), frozenset()),)
PROGRAM = """\
import tensorflow as tf
x = tf.placeholder(tf.float32, [])
w = tf.Variable(1.0)
loss = x * w
train = tf.train.GradientDescentOptimizer(0.1).minimize(loss)
sess = tf.Session()
sess.run(train, {x: 1})
print(sess.run(loss, {x: 2}))
"""


def faults(step, dropped=()):
    return [(place.line, fault) for place, fault in Outline((step,), (HIDDEN, LOSS), frozenset(dropped)).faults()]


@pytest.mark.parametrize(
    "step",
    [STEP, replace(STEP, calls=UNFED, with_defaults=frozenset("x")), replace(STEP, calls=(Call(STEP.place, None),))],
)
def test_a_sound_plan_has_no_fault(step):
    assert faults(step) == []


@pytest.mark.parametrize(
    ("change", "line", "words"),
    [
        ({"body": BODY[::-1]}, 4, "before `h = f(x)`"),
        ({"body": BODY[:1]}, 4, "in no step"),
        ({"body": (*BODY, BODY[1])}, 4, "twice"),
        ({"parameters": ()}, 3, "uses `x`"),
        ({"parameters": ("x", "x")}, 4, "one name"),
        ({"calls": UNFED}, 9, "does not give `x`"),
    ],
)
def test_each_fault_is_named_at_its_line(change, line, words):
    [(found, fault)] = faults(replace(STEP, **change))
    assert (found, words in fault) == (line, True)


def test_a_statement_is_either_held_or_dropped():
    assert faults(replace(STEP, body=BODY[:1]), dropped=[LOSS]) == []
    assert faults(STEP, dropped=[LOSS]) == [(4, "this statement is in a step, and dropped")]


def test_the_plan_of_a_program_prints(caplog):
    with caplog.at_level(logging.DEBUG, "tfmigrate.native"):
        pipeline.migrate({"main.py": PROGRAM}, pipeline.Options())
    assert caplog.messages[-1].splitlines() == [
        "main.py:5 step(x) -> loss",
        "  holds main.py:4 loss = x * w",
        "  called at main.py:8",
        "main.py:5 step(x) -> train",
        "  holds main.py:4 loss = x * w",
        "  holds main.py:5 train = tf.train.GradientDescentOptimizer(0.1).minimize(loss)",
        "  called at main.py:7",
    ]
