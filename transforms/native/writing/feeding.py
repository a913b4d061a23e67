"""Turns feeds into the arguments of steps. One that is built away from its run is keyed by their names."""

import ast

from tfmigrate.analysis.tensorflow.domain import actions
from tfmigrate.analysis.tensorflow.domain.values import Kind, nodes_in
from tfmigrate.core.blocked import Blocked
from tfmigrate.transforms.editing.program_files import File
from tfmigrate.transforms.native.planning.routines import Site, Step
from tfmigrate.transforms.native.slicing.inputs import Inputs

# Each argument as a template with the expression that fills it, and the expressions that are used.
_Arguments = tuple[list[tuple[str, ast.expr]], list[ast.expr]]


_BY_NAME = "Write each entry of the feed with its placeholder as the key."


class Feeding:
    def __init__(self, inputs: Inputs) -> None:
        self.facts, self.files, self.inputs = inputs.facts, inputs.files, inputs
        self._by_identity: set[ast.expr] = set()

    def name_keys(self) -> None:
        """A feed that is built away from its run is keyed by the names of the parameters."""
        literal = {run.feed_expr for run in self.facts.runs}
        for event in self.facts.events(actions.KEY):
            file = self.files[event.visit.frame.path]
            if all(node.kind is Kind.VARIABLE for node in event.nodes):
                continue
            if event.detail:
                raise event.visit.blocked("TFM303", "this picks placeholders as the program runs", event.expr, _BY_NAME)
            if file.parents.get(event.expr) not in literal:
                self._name_key(file, event.expr)

    def _name_key(self, file: File, key: ast.AST) -> None:
        nodes = self.facts.nodes_at(key)
        if nodes and all(map(self.inputs.is_member, nodes)) and isinstance(key, ast.expr):
            if key not in self._by_identity:
                self._by_identity.add(key)
                file.replace(key, "id({0})", key)
            return
        names = {
            None if self.inputs.is_member(node) else getattr(self.inputs.of.get(node), "name", None) for node in nodes
        }
        if names and isinstance(key, ast.expr):
            if len(names) > 1 or None in names:
                raise Blocked(file.path, key.lineno, "TFM303", "this key is not always the same placeholder", _BY_NAME)
            file.substitute(key, f'"{names.pop()}"')

    def arguments(self, file: File, site: Site) -> _Arguments:
        """The same code has to suit each step that the site may call."""
        feed = site.runs[0].feed_expr
        if feed and any(self.inputs.is_fed_by_members(node) for run in site.runs for node in run.feed.nodes):
            return self._picked(file, feed, "feeds.with_members")
        first, *others = (self._arguments(file, part, part.step) for part in site.planned if part.step)
        return first if feed is None or all(other == first for other in others) else self._picked(file, feed)

    def _picked(self, file: File, feed: ast.expr, matching: str = "feeds.arguments") -> _Arguments:
        """Leaves it to the running program to match the feed with the step's parameters."""
        for key in filter(None, feed.keys if isinstance(feed, ast.Dict) else ()):
            self._name_key(file, key)
        return [(f"**{file.imports.support(matching)}({{callee}}, {{0}})", feed)], [feed]

    def _arguments(self, file: File, site: Site, step: Step) -> _Arguments:
        feed, visits = site.runs[0].feed_expr, [run.visit for run in site.runs]
        if feed is None or (not step.inputs and not self.facts.has_side_effect(feed, visits[0])):
            return [], []
        if any(run.feed.is_open for run in site.runs):
            return self._picked(file, feed)
        if not isinstance(feed, ast.Dict):
            return self._from_dictionary(file, site, step, feed), [feed]
        if not all(feed.keys):
            return self._picked(file, feed)
        given = {}
        for key, value in zip(feed.keys, feed.values, strict=True):
            inputs = {self.inputs.of.get(node) for node in nodes_in(*self.facts.values(key, visits))}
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
        fed = {self.inputs.of.get(node) for run in site.runs for node in run.feed.nodes}
        always = [
            one
            for one in step.inputs
            if all(any(self.inputs.of.get(n) is one for n in run.feed.certain) for run in site.runs)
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
