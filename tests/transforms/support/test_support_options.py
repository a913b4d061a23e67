"""A copy leaves out the options that nobody gives. What remains does the same, or raises a TypeError."""

import ast
import itertools
import textwrap

import pytest

from tfmigrate.core.walking import walk
from tfmigrate.transforms.bundling import options, support_files
from tfmigrate.transforms.support_sources import flat_text, module_files

SAMPLE = """\
def sample(
    x: int,
    twice: bool = False,
    offset: int | None = None,
    checked: bool = True,
    label: str | None = None,
    unused: int = 0,
    version: int = 2,
    *,
    quick: bool = False,
) -> object:
    reject(version=version != 2, x=x < 0)
    if quick:
        return x
    if twice:
        x *= 2
    else:
        x += 1
    if not checked:
        x -= 100
    elif x > 3:
        x += 10
    if offset is not None and x:
        x += offset
    x = x if checked else -x
    if offset is None:
        return x, label or "none"
    return x, max(x, offset), label
"""
OTHER_VALUES = {"twice": True, "offset": 7, "checked": False, "label": "a", "version": 1, "quick": True}


def outcome(text, *args, **kwargs):
    def reject(**given):
        if any(given.values()):
            raise NotImplementedError

    names = {"reject": reject}
    exec(text, names)
    try:
        return names["sample"](*args, **kwargs)
    except (NotImplementedError, TypeError) as error:
        return type(error)


@pytest.mark.parametrize("count", range(4))
def test_a_function_gives_the_same_for_the_options_that_stay(count):
    for names in itertools.combinations(OTHER_VALUES, count):
        shorter = options.without(SAMPLE, frozenset({*OTHER_VALUES, "unused"} - {*names}), 0)
        assert len(shorter) < len(SAMPLE)
        for x, given in itertools.product((-1, 0, 5), ({}, {name: OTHER_VALUES[name] for name in names})):
            assert outcome(shorter, x, **given) == outcome(SAMPLE, x, **given)


def test_an_option_that_went_cannot_be_given_by_name_or_place():
    shorter = options.without(SAMPLE, frozenset({"twice"}), 0)
    assert outcome(shorter, 1, twice=True) is outcome(shorter, 1, True) is TypeError


@pytest.mark.parametrize("module", sorted(module_files()))
def test_every_function_compiles_without_its_options_and_reads_none_of_them(module):
    text = flat_text(module)
    assert text.isascii()  # columns are counted in bytes
    lines = text.splitlines(keepends=True)
    for function in (node for node in walk(ast.parse(text)) if isinstance(node, ast.FunctionDef)):
        if absent := frozenset(option.node.arg for option in options.options_of(function)):
            old = textwrap.dedent("".join(lines[function.lineno - 1 : function.end_lineno]))
            (new,) = ast.parse(options.without(old, absent, function.col_offset)).body
            gone = absent - {parameter.node.arg for parameter in options.parameters(new)}
            assert gone.isdisjoint(node.id for node in walk(new) if isinstance(node, ast.Name)), function.name


def saver_for(use):
    return support_files([f"from tf_support import checkpoints\nsaver = checkpoints.Saver()\n{use}\n"])[
        "checkpoints.py"
    ]


def test_a_method_and_an_option_that_nothing_names_go():
    text = saver_for("saver.save('model')")
    assert "def save" in text and "def restore" not in text and "write_state:" not in text


@pytest.mark.parametrize(
    "use",
    [
        "saver.save('model', write_state=False)",
        "saver.save('model', 1, None, 'meta', True, False)",
        "saver.save(*given)",
        "saver.save('model', **given)",
        "functools.partial(saver.save, 'model')",
        "getattr(saver, 'save')('model', **given)",
        "%time saver.save('model', **given)",
    ],
)
def test_an_option_stays_if_it_may_be_given(use):
    assert "write_state: bool" in saver_for(use)


@pytest.mark.parametrize("use", ["class Own(checkpoints.Saver): ...", "from tf_support.checkpoints import Saver as S"])
def test_a_class_that_goes_by_another_name_keeps_its_options(use):
    assert "pad_step_number" in saver_for(use) and "pad_step_number" not in saver_for("")
