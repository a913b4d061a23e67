"""Install commands, images and interpreters in scripts, Dockerfiles, CI and notebooks."""

import re
from collections.abc import Iterator
from dataclasses import replace

from tfmigrate.project.dependencies import known
from tfmigrate.project.dependencies.entries import Splice, spliced
from tfmigrate.project.dependencies.lifting import Lifter, Pin

OLD_PYTHON = r"(?:2(?:\.[67])?|3\.(?:10|\d))(?!\d)"
_INSTALL = re.compile(r"\b(?:pip[\d.]*(?: +-[\w-]+)* +install|(?P<conda>conda|mamba) +(?:install|create))\b")
_WORD = re.compile(r"""(?:[ \t]|\\\n)+(?:(["'])([^"'\n]*)\1|([^\s;&|#"'\\()`]+))""")
_TAKES_A_VALUE = re.compile(r"-[cefinprt]|--(?:channel|editable|name|no-binary|only-binary|prefix|requirement|target)")
_INTERPRETER = re.compile(rf"(?:(?<![\w./-])|(?<=:-))(python|pip){OLD_PYTHON}(?![\w./:-])")
_SYSTEM_PACKAGES = re.compile(r"\b(?:apt|apt-get|yum|dnf|apk|brew|ln|update-alternatives|activate)\b(?:.*\\\n)*.*")
_PYTHON_IMAGE = re.compile(
    rf"""((?:(?i:FROM)(?: +--\S+)* +|image: *["']?)(?:[\w.]+/)*python:){OLD_PYTHON}(?:\.\d+)?(-slim)?"""
    r"""(?:-(?:wheezy|jessie|stretch|buster|bullseye))?(?=["'\s])"""
)
_TENSORFLOW_IMAGE = re.compile(r"""(\btensorflow/tensorflow:)[01]\.[\w.]+(-gpu)?(?:-py3)?(-jupyter)?(?=["'\s])""")
_VERSION_CHECK = re.compile(r"""(\bassert +(?:tf|tensorflow)\.(?:__version__|VERSION)\.startswith\(\\?["'])1[\d.]*""")


def edit_commands(text: str, lifter: Lifter) -> str:
    missing = lifter.missing_from(text)
    installs = (install for install in _INSTALL.finditer(text) if not _is_comment(text, install.start()))
    text = spliced(text, [splice for install in installs for splice in _install(text, install, lifter, missing)])
    # Which Python a system's packages give depends on the system.
    system = [found.span() for found in _SYSTEM_PACKAGES.finditer(text)]

    def substitute(pattern: re.Pattern[str], template: str, text: str) -> str:
        def new(found: re.Match[str]) -> str:
            is_system = pattern is _INTERPRETER and any(start <= found.start() < end for start, end in system)
            if is_system or _is_comment(text, found.start()):
                return found[0]
            lifter.changes[found[0]] = found.expand(template)
            return found.expand(template)

        return pattern.sub(new, text)

    text = substitute(_INTERPRETER, r"\g<1>3", text)
    text = substitute(_PYTHON_IMAGE, rf"\g<1>{known.PYTHON}\2", text)
    text = substitute(_TENSORFLOW_IMAGE, rf"\g<1>{known.TENSORFLOW_VERSION}.0\2\3", text)
    return substitute(_VERSION_CHECK, r"\g<1>2.", text)


def _line_before(text: str, place: int) -> str:
    return text[text.rfind("\n", 0, place) + 1 : place]


def _is_comment(text: str, place: int) -> bool:
    return bool(re.search(r"(?:^|\s)#(?!!)", _line_before(text, place)))


def _install(text: str, install: re.Match[str], lifter: Lifter, missing: list[str]) -> Iterator[Splice]:
    words: dict[re.Match[str], Pin] = {}
    place, previous = install.end(), ""
    while word := _WORD.match(text, place):
        pin = None if _TAKES_A_VALUE.fullmatch(previous) else Pin.parse(word[2] or word[3] or "")
        place, previous = word.end(), word[3] or ""
        is_whole = not re.match(r"""["']?[\w$]""", text[place : place + 2])
        if pin and is_whole and not (install["conda"] and known.ONLY_FROM_PIP.fullmatch(known.canonical(pin.name))):
            # Without a version, pip takes the newest.
            words[word] = replace(pin, versions=f">={known.TENSORFLOW_VERSION}") if str(pin) == "tensorflow" else pin
    # The command may itself stand in quotes.
    free = [quote for quote in "\"'" if _line_before(text, install.start()).count(quote) % 2 == 0]
    if not free:
        return

    def quoted(pin: object, like: re.Match[str]) -> str:
        """The shell would take a bare `>` for a redirection."""
        quote = like[1] or (free[0] if re.search(r"[<>;\[]", str(pin)) else "")
        return f"{quote}{pin}{quote}"

    lifted = lifter.lift_all(list(words.values()))
    if words and not any(lifted):
        lifted[0] = Pin.parse(known.TENSORFLOW)
    for (word, old), new in zip(words.items(), lifted, strict=True):
        if new is None:
            yield *word.span(), ""
            continue
        if new != old:
            yield word.start(1 if word[1] else 3), word.end(), quoted(new, word)
        if known.is_tensorflow(new.name):
            yield word.end(), word.end(), "".join(f" {quoted(requirement, word)}" for requirement in missing)
            missing = []


def edit_version_file(text: str, lifter: Lifter) -> str:
    """pyenv's `.python-version` and Heroku's `runtime.txt`."""
    old = re.fullmatch(rf"\s*(python-|){OLD_PYTHON}[\d.]*\s*", text)
    if not old:
        return text
    lifter.changes[text.strip()] = old[1] + known.PYTHON
    return f"{old[1]}{known.PYTHON}\n"
