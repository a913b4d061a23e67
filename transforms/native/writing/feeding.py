"""Turns feeds into the arguments of steps. One that is built away from its run is keyed by their names."""

import ast

from tfmigrate.analysis.tensorflow.domain.values import Kind, nodes_in
from tfmigrate.core.blocked import Blocked
from tfmigrate.transforms.editing.program_files import File
from tfmigrate.transforms.native.planning.routines import Site, Step
from tfmigrate.transforms.native.slicing.inputs import Inputs

# Each argument as a template with the expression that fills it, and the expressions that are used.
_Arguments = tuple[list[tuple[str, ast.expr]], list[ast.expr]]


class Feeding:
    def __init__(self, inputs: Inputs) -> None:
        self.facts, self.files, self.inputs = inputs.facts, inputs.files, inputs
        self._by_reference: set[ast.AST] = set()

    def name_keys(self) -> None:
        """A feed that is built away from its run is keyed by the names of the parameters."""
        literal = {run.feed_expr for run in self.facts.runs}
        for event in self.facts.events("key"):
            file = self.files[event.visit.frame.path]
            if all(node.kind is Kind.VARIABLE for node in event.nodes):
                continue
            if event.detail == "computed":
                if not all(self.inputs.of.get(node) and node.op.endswith("placeholder") for node in event.nodes):
                    raise event.visit.blocked("TFM303", "this pairs values with tensors that are not placeholders")
            elif all(node in self.facts.fed_parts for node in event.nodes) and isinstance(event.expr, ast.expr):
                if event.expr not in self._by_reference:
                    self._by_reference.add(event.expr)
                    file.replace(event.expr, "{0:atom}.ref()", event.expr)
            elif file.parents.get(event.expr) not in literal:
                self._name_key(file, event.expr)

    def _name_key(self, file: File, key: ast.AST) -> None:
        inputs = [self.inputs.fed(node) for node in self.facts.nodes_at(key)]
        if inputs and isinstance(key, ast.expr) and not self.inputs.keyed_by_spec.intersection(inputs):
            names = {one and one.name for one in inputs}
            if len(names) > 1 or None in names:
                raise Blocked(file.path, key.lineno, "TFM303", "this key is not always the same tensor")
            if isinstance(key, ast.Subscript) and self.inputs.is_indexed(key) and key.value not in file.gone:
                file.gone.add(key.value)
                file.replace(key, f'("{names.pop()}", {{0}})', key.slice)
            elif not self.inputs.is_indexed(key):
                file.substitute(key, f'"{names.pop()}"')

    def arguments(self, file: File, site: Site) -> _Arguments:
        """The same code has to suit each step that the site may call."""
        first, *others = (self._arguments(file, part, part.step) for part in site.planned if part.step)
        feed = site.runs[0].feed_expr
        arguments, used = first if feed is None or all(other == first for other in others) else self._picked(file, feed)
        keys = {name: key for part in site.planned if part.step for name, key in part.step.usage.keys.items()}
        return [*arguments, *((f"{name}={{0}}", key) for name, key in keys.items())], [*used, *keys.values()]

    def _picked(self, file: File, feed: ast.expr) -> _Arguments:
        """Leaves it to the running program to match the feed with the step's parameters."""
        for key in filter(None, feed.keys if isinstance(feed, ast.Dict) else ()):
            if key not in self._by_reference and not self.facts.is_only(key, Kind.VARIABLE):
                self._name_key(file, key)
        return [(f"**{file.imports.support('feeds.arguments')}({{callee}}, {{0}})", feed)], [feed]

    def _arguments(self, file: File, site: Site, step: Step) -> _Arguments:
        feed, visits = site.runs[0].feed_expr, [run.visit for run in site.runs]
        if feed is None or (not step.inputs and not self.facts.has_side_effect(feed, visits[0])):
            return [], []
        wholes = set(self.facts.fed_parts.values())
        fed = [node for run in site.runs for node in run.feed.nodes]
        by_spec = self.inputs.keyed_by_spec.intersection(map(self.inputs.fed, fed))
        listed = any(one.lists for one in step.inputs)
        if by_spec or listed or any(wholes & run.feed.maybe.keys() or run.feed.is_open for run in site.runs):
            return self._picked(file, feed)
        if not isinstance(feed, ast.Dict):
            return self._from_dictionary(file, site, step, feed), [feed]
        if not all(feed.keys):
            return self._picked(file, feed)
        given = {}
        for key, value in zip(feed.keys, feed.values, strict=True):
            inputs = {self.inputs.fed(node) for node in nodes_in(*self.facts.values(key, visits))}
            if len(inputs) > 1:
                return self._picked(file, feed)
            given.update({one: value for one in inputs if one and one in step.inputs})
        if sum(self.facts.has_side_effect(value, visits[0]) for value in given.values()) < 2:
            given = {one: given[one] for one in step.inputs if one in given}
        arguments, positional = [], True
        for index, (one, value) in enumerate(given.items()):
            positional &= step.inputs[index] is one and not isinstance(value, ast.Constant)
            arguments.append((("" if positional else f"{one.name}=") + "{0}", value))
        return arguments, list(given.values())

    def _from_dictionary(self, file: File, site: Site, step: Step, feed: ast.expr) -> list[tuple[str, ast.expr]]:
        fed = {self.inputs.fed(node) for run in site.runs for node in run.feed.nodes}
        always = [
            one
            for one in step.inputs
            if all(any(self.inputs.fed(n) is one for n in run.feed.certain) for run in site.runs)
        ]
        given = [one for one in step.inputs if one in fed]
        if fed <= set(step.inputs) and all(run.feed.certain for run in site.runs):
            return [("**{0:atom}", feed)]
        if not isinstance(feed, ast.Name | ast.Attribute) or set(given) != set(always) or len(given) > 3:
            return [(f"**{file.imports.support('feeds.arguments')}({{callee}}, {{0}})", feed)]
        skipped = [step.inputs[: index + 1] != given[: index + 1] for index in range(len(given))]
        return [
            (f"{one.name}=" * skip + f'{{0}}["{one.name}"]', feed) for one, skip in zip(given, skipped, strict=True)
        ]
