"""Breaks the migrations in testdata/verify in many small ways. As a script, it counts how many verify catches.

python tests/verify/verify_mutants.py [--samples] [--tf1-python PYTHON] [WAY ...]
"""

import argparse
import collections
import random
import re
from typing import NamedTuple

from verify_programs import NAMES, RUN, SAMPLES, source, tree

from tfmigrate.verify.result import Verdict
from tfmigrate.verify.verifier import Options, Verifier


def scaled(low, high):
    return lambda match, chance: f"{float(match[0]) * chance.uniform(low, high):.6g}"


NUMBER = r"\d[\d.]*(?:e-\d)?"
SEEDED_NOISE = "tf.random.stateless_normal(tf.shape(mean), [1, 2])"
# For each way to go wrong: patterns, and what each match may become.
WAYS = {
    "rate": [
        (rf"(?<=learning_rate=){NUMBER}", [scaled(1.005, 1.02), scaled(0.5, 0.9), scaled(2, 10)]),
        (rf"(?<=momentum=){NUMBER}|(?<=discount=){NUMBER}", [scaled(0.98, 0.99), scaled(1.05, 1.1)]),
        (rf"(?<=Dropout\(){NUMBER}|(?<= rate=){NUMBER}", [scaled(1.02, 1.1), scaled(3, 4)]),
    ],
    "epsilon": [
        (r"(?<=epsilon=)1e-\d|(?<=\+ )1e-3", [scaled(0.01, 0.1), scaled(2, 10)]),
        (r"(?<=epsilon=)0\.0", ["1e-2", "1e-3"]),
    ],
    "initializer": [
        (r'"glorot_uniform"', ['"he_uniform"', '"glorot_normal"']),
        (r'"zeros"', ['"ones"', "keras.initializers.Constant(0.01)"]),
        (rf"(?<=stddev=){NUMBER}|(?<=\[3\], )0\.1", [scaled(1.1, 1.5), scaled(0.05, 0.2)]),
        (r"truncated_normal", ["normal"]),
        (r"-0\.5, 0\.5", ["0, 1"]),
    ],
    "swapped weights": [
        (r"(?s)x, self.first(.*?)hidden, self.second", [r"x, self.second\1hidden, self.first"]),
        (r"self.mean\(hidden\), self.spread\(hidden\)", ["self.spread(hidden), self.mean(hidden)"]),
        (r"(?s)text, gate(.*?)hidden, weights", [r"text, weights\1hidden, gate"]),
        (
            r"(?s)self.online\(state\)(.*?)self.target\(after\)",
            [r"self.target(state) + 0 * self.online(state)\1self.online(after)"],
        ),
        (r"(?<=hidden, )self.second|(?<=hidden, )weights", [r"tf.transpose(\g<0>)"]),
    ],
    "sharing": [
        (r"twin = encoder", ["twin = Encoder()"]),
        (r'Network\("target"\)', ["self.online"]),
        (r"self.spread = .*", ["self.spread = self.mean"]),
        (r"(?m)^weights = .*", ["weights = gate"]),
    ],
    "skipped update": [
        (r"(?<=trained = )(.*)", [r"(\1)[1:]", r"(\1)[:-1]"]),
        (r"(?m)^( +)((train|agent.learn)\(data.*)", [r"\1if step != 3: \2", r"\1if step < 5: \2", r"\1\2; \2"]),
    ],
    "stale target": [
        (r"stale.assign\(fresh\)", ["pass", "fresh.assign(stale)", "stale.assign(0.99 * fresh + 0.01 * stale)"]),
        (r"step % 2 == 1", ["step == 1", "step % 2 == 0", "step % 4 == 1"]),
        (r"self.target.variables", ["self.target.variables[:-1]"]),
    ],
    "frozen noise": [
        (
            r"tf.random.normal\(tf.shape\(mean\)\)",
            [SEEDED_NOISE, "0.0", "np.random.randn(2).astype('f')", "tf.random.normal([2])"],
        ),
        (
            r"self.dropout\((.*), training=training\)",
            [r"keras.random.dropout(\1, 0.25, seed=1) if training else \1", r"\1"],
        ),
        (r"tf.nn.dropout\((.*), rate=0.2\)", [r"tf.nn.experimental.stateless_dropout(\1, 0.2, [1, 2])", r"\1"]),
        (r"(?m)^    with tf.GradientTape\(\) as tape:\n(?=        text)", [r"    tf.random.set_seed(1)\n\g<0>"]),
    ],
    "reduction": [(r"reduce_mean", ["reduce_sum"]), (r"reduce_sum", ["reduce_mean"]), (r"reduce_max", ["reduce_mean"])],
    "axis": [
        (r"(softmax\(network.*)axis=1", [r"\1axis=0"]),
        (r"(gather.*)axis=1", [r"\1axis=2"]),
        (r"(reduce_(?:sum|max)\(.*), axis=1", [r"\1"]),
        (r"tf.reshape\(maps", ["tf.reshape(tf.transpose(maps, [0, 2, 1, 3])"]),
    ],
    "batch-norm mode": [
        (r"(?<=self.norm\(hidden, training=)training", ["False", "True"]),
        (r"(?<=images, training=)True", ["False"]),
        (r"(?<=images, training=)False", ["True"]),
        (r"(?<=BatchNormalization\()momentum=0.9", ["momentum=1.0", "scale=False, momentum=0.9"]),
    ],
    "dtype": [
        (r"tf.float64", ["tf.float32"]),
        (r"(?m)^( +)(maps|hidden|code|goal) = (.*)", [r"\1\2 = \3; \2 = tf.cast(tf.cast(\2, tf.bfloat16), \2.dtype)"]),
    ],
    "gradient cut": [
        (r"(?m)^( +)(maps|hidden|code|prior|distance|text) = (.*)", [r"\1\2 = \3; \2 = tf.stop_gradient(\2) + 0 * \2"]),
    ],
    "inputs": [(r'(data\["points"\]\[rows\])(.*)(data\["others"\]\[rows\])', [r"\3\2\1", r"\1\2\1"])],
}


class Mutant(NamedTuple):
    way: str
    program: str
    text: str
    change: str


def mutants(seed=0):
    chance, found = random.Random(seed), []
    for program in NAMES:
        text = source(program, "after")
        for way, rules in WAYS.items():
            for match, change in ((m, c) for rule, changes in rules for m in re.finditer(rule, text) for c in changes):
                new = match.expand(change) if isinstance(change, str) else change(match, chance)
                line = text.count("\n", 0, match.start()) + 1
                said = f"{program}:{line} {' '.join(new.split())[-70:]}"
                found.append(Mutant(way, program, text[: match.start()] + new + text[match.end() :], said))
    return found


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("ways", nargs="*", default=list(WAYS))
    parser.add_argument("--samples", action="store_true")
    parser.add_argument("--tf1-python")
    arguments = parser.parse_args()
    started, tally = SAMPLES if arguments.samples else RUN, collections.Counter()
    with Verifier(arguments.tf1_python) as verifier:
        for program in NAMES:
            old = verifier.record(tree(program, "before", started), started, Options())
            unbroken = verifier.compare(old, tree(program, "after", started), started, Options())
            assert unbroken.verdict is Verdict.EQUAL, unbroken
            for mutant in (each for each in mutants() if each.program == program and each.way in arguments.ways):
                check = verifier.compare(old, tree(program, "after", started, mutant.text), started, Options())
                # A crash is caught too, but that shows little.
                outcome = "crashed" if "crashed" in check.summary else str(check.verdict)
                tally[outcome] += 1
                cause = check.difference and check.difference.cause
                print(outcome, mutant.way, mutant.change, check.summary, cause, sep=" | ", flush=True)
    print(dict(tally))


if __name__ == "__main__":
    main()
