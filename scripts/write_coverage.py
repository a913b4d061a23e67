"""Writes the tables at the end of docs/coverage.md from the rule tables."""

from collections import Counter, defaultdict
from pathlib import Path

from tfmigrate.analysis.tensorflow.names import catalog
from tfmigrate.analysis.tensorflow.names.spellings import public_name
from tfmigrate.transforms.api.advice import advice_for
from tfmigrate.transforms.api.tf1_names import Way, fate_of

PAGE = Path(__file__).parent.parent / "docs/coverage.md"
MARK = "<!-- scripts/write_coverage.py writes the rest of this page. -->"
UNCHANGED, RENAMED, SUPPORT, GRAPH, COMPAT, GONE = ENDS = "Same name", "Rewritten", "Support", "Graph", "Compat", "Gone"
BY_WAY = {Way.SUPPORT: SUPPORT, Way.GRAPH: GRAPH, Way.COMPAT: COMPAT, Way.REMOVED: GONE}
SMALLEST_MODULE = 20


def end_of(name):
    fate = fate_of(public_name(f"tensorflow.{name}").removeprefix("tensorflow."))
    return UNCHANGED if fate.way is Way.TF2 and fate.target == name else BY_WAY.get(fate.way, RENAMED)


def row(*cells):
    return "| " + " | ".join(map(str, cells)) + " |"


def counts(ends):
    modules = {name: f"`tf.{name.partition('.')[0]}`" if "." in name else "`tf`" for name in ends}
    sizes = Counter(modules.values())
    groups = defaultdict(Counter)
    for name, module in modules.items():
        groups[module if sizes[module] >= SMALLEST_MODULE else "others"][ends[name]] += 1
    rows = [*sorted(groups.items()), ("**all**", Counter(ends.values()))]
    return [
        row("Module", *ENDS),
        row("---", *["---:"] * len(ENDS)),
        *(row(m, *map(c.__getitem__, ENDS)) for m, c in rows),
    ]


def page():
    ends = {name: end_of(name) for name in catalog.TF1}
    left = [name for name, end in ends.items() if end in (COMPAT, GONE)]
    by_advice = defaultdict(list)
    for name in left:
        by_advice[advice_for(name)].append(f"`{name}`")
    lines = [
        f"## TF {catalog.VERSIONS['tf1']} names on TF {catalog.VERSIONS['tf2']}",
        "",
        f"Of {len(ends):,} public names, **{len(left)}** stay on `compat.v1` or are gone. `tf_upgrade_v2` leaves 665.",
        "",
        *counts(ends),
        "",
        "## What to do about the rest",
        "",
        row("Names under `tf`", "Advice"),
        row("---", "---"),
        *(row(", ".join(names), advice) for advice, names in by_advice.items()),
    ]
    return PAGE.read_text().partition(MARK)[0] + MARK + "\n\n" + "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page())
