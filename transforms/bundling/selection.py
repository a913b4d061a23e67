"""Works out which pieces of the support package a copy holds, and writes its modules."""

import ast
from collections import defaultdict

from tfmigrate.transforms.bundling import features
from tfmigrate.transforms.bundling.features import OF_METHOD, SUBSTITUTES, Feature
from tfmigrate.transforms.bundling.pieces import Piece, Variant, piece, variant
from tfmigrate.transforms.bundling.usage import Usage
from tfmigrate.transforms.support_sources import Member, import_lines, module_files, parsed

_EVERYTHING = "*"
# What another program needs in order to use the steps of a traced one.
_ALWAYS = {"trace": ("Weights", "eagerly", "evaluate", "function", "initialize", "left_out", "recording", "weights")}
_GRAPH_STORE = "graph_store"
# They inherit members, and are used in ways that name none. So each that they lack raises, and names the cure.
GUARDED = ("Step", "Weights")


class Selection:
    """The definitions that are needed so far. Each may ask for more, until `complete` finds that none does."""

    def __init__(self, usage: Usage, absent: frozenset[Feature]) -> None:
        self.usage = usage
        # The traced engine gets no object of the other modules, so what it names counts for itself alone.
        self._of_engine = Usage(outer=usage)
        self.absent = absent | {SUBSTITUTES}
        self.names: dict[str, set[str]] = defaultdict(set)
        # By module and name, the methods that stay whether or not they are named, and the options of any function.
        self.kept: dict[Member, frozenset[str]] = {}
        self._pieces: dict[Piece, Variant | None] = {}

    def add_path(self, module: str, name: str = _EVERYTHING, *rest: str) -> None:
        """Through the modules that a module has as its members."""
        self.add(module, _EVERYTHING if name.startswith("__") else name)
        if module in module_files() and (target := parsed(module).imported.get(name)) and not target[1]:
            self.add_path(target[0], *rest)

    def add(self, module: str, name: str) -> None:
        if module not in module_files() or name in self.names[module]:
            return
        source, is_first = parsed(module), not self.names[module]
        self.names[module].add(name)
        for each in _ALWAYS.get(module, ()) if is_first else ():
            self.add(module, each)
        if name == _EVERYTHING:
            for each in source.members - {_GRAPH_STORE}:
                (self.add_path if each in source.renamed else self.add)(module, each)
        elif name in source.imported:
            self.add(*source.imported[name])
        for statement in (*source.calls, *source.definitions.get(name, ())):
            self._pieces.setdefault(piece(module, statement), None)

    def complete(self) -> None:
        while any([self._follow(each) for each in list(self._pieces)]):  # noqa: C419
            pass

    def add_graph_store(self) -> None:
        """Modules import it only for its effect on the weight store, so it goes where that is not used."""
        while self.names.get("weight_store") or "active_store" in self.names.get("variables", ()):
            waiting = [m for m, names in self.names.items() if _GRAPH_STORE in parsed(m).members - names]
            if not waiting:
                return
            for module in waiting:
                self.add(module, _GRAPH_STORE)
            self.complete()

    def _follow(self, one: Piece) -> bool:
        """Whether the piece has grown."""
        methods = [method for method in one.methods if method not in self._pieces and self._is_wanted(method)]
        self._pieces.update(dict.fromkeys(methods))
        absent = one.absent_options(self._usage_for(one)) - self.kept.get((one.module, one.name), frozenset())
        found = variant(one, absent, self.absent & one.features)
        if found is self._pieces[one]:
            return bool(methods)
        self._pieces[one] = found
        self._usage_for(one).add(found.usage)
        for name, *rest in found.usage.paths:
            self.add(one.module, name)
            if rest and (target := parsed(one.module).imported.get(name)) and not target[1]:
                self.add(target[0], rest[0])
        for member in found.imports:
            self.add(*member)
        return True

    def _usage_for(self, one: Piece) -> Usage:
        return self._of_engine if one.module == "trace" else self.usage

    def _is_wanted(self, method: Piece) -> bool:
        if (method.module, method.name) in self.kept:
            return True
        return OF_METHOD.get(method.name) not in self.absent and method.is_named(self._usage_for(method))

    def _guards(self, whole: Piece) -> str:
        if whole.module != "trace" or whole.name not in GUARDED:
            return ""
        lacking = (method.name.partition(".")[2] for method in whole.methods if method not in self._pieces)
        names = [name for name in lacking if name.startswith("__") or not name.startswith("_")]
        return f"\n    {' = '.join(names)} = property(left_out)\n" if names else ""

    def _left_out(self, module: str) -> set[Feature]:
        """The features whose absence shows in the module."""
        own = [each for each in self._pieces if each.module == module]
        bound = {OF_METHOD.get(method.name) for each in own for method in each.methods if method not in self._pieces}
        return {feature for feature in self.absent if feature in bound or any(feature in p.features for p in own)}

    def text_of(self, module: str) -> str:
        source = parsed(module)
        lines = list(source.lines)
        for whole in (each for each in self._pieces if each.module == module and not each.owner):
            for part in (whole, *whole.methods):
                found, rows = self._pieces.get(part), part.rows
                if found is None:
                    lines[rows.start - 1 : rows.stop] = [""] * (len(rows) + 1)  # from the blank line above it
                elif found.text:
                    lines[rows.start : rows.stop] = [found.text, *[""] * (len(rows) - 1)]
            lines[whole.rows.stop - 1] += self._guards(whole)
        text, gap, start = "", 0, 0
        for statement in source.body:
            block, start = "".join(lines[start : statement.end_lineno]), statement.end_lineno or 0
            gap = max(gap, len(block) - len(block.lstrip("\n")))
            if isinstance(statement, ast.Import | ast.ImportFrom):
                block = _import_of(statement, source.imported, self.names[module], block)
            elif text and piece(module, statement) not in self._pieces:
                block = ""
            if not text:
                block += features.note(self._left_out(module))
            if block:
                text, gap = text + "\n" * gap + block.lstrip("\n"), 0
        return text


def _import_of(statement: ast.Import | ast.ImportFrom, origins: dict[str, Member], names: set[str], block: str) -> str:
    aliases = statement.names
    if aliases[0].name == "*":
        aliases = [ast.alias(name) for name in sorted(origins) if origins[name][0] == getattr(statement, "module", "")]
    kept = [alias for alias in aliases if (alias.asname or alias.name).partition(".")[0] in names]
    if not kept:
        return ""
    if isinstance(statement, ast.Import) or kept == statement.names:
        return block
    return "".join(import_lines("." * statement.level + (statement.module or ""), list(map(ast.unparse, kept))))
