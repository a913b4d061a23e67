"""Turns each run into a call of its step, or into plain eager code."""

import ast
from functools import partial
from textwrap import indent
from typing import Any

import libcst as cst

from tfmigrate.analysis.trace import Blocked
from tfmigrate.analysis.values import NONE, Container, Items, Kind, nodes_in, options, upstream
from tfmigrate.transforms.editing.expressions import atom
from tfmigrate.transforms.graph.choices import acts
from tfmigrate.transforms.graph.definitions import Definitions
from tfmigrate.transforms.graph.effects import DIFFERENTIATING
from tfmigrate.transforms.graph.fetches import named_display
from tfmigrate.transforms.graph.files import File
from tfmigrate.transforms.graph.handover import is_ambiguous
from tfmigrate.transforms.graph.reach import sees
from tfmigrate.transforms.graph.routines import Leaf, Site, Step

_WIDTH = 100
# Each argument as a template with the expression that fills it, and the expressions that are used.
_Arguments = tuple[list[tuple[str, ast.expr]], list[ast.expr]]


class RunSites:
    def __init__(self, definitions: Definitions, initializations: dict[ast.Call, str]) -> None:
        """`initializations` holds, for each run of an initializer, the code that takes its place."""
        self._by_reference: set[ast.AST] = set()
        self.definitions, self.initializations = definitions, initializations
        self.facts, self.files, self.inputs = definitions.facts, definitions.files, definitions.bindings.inputs

    def rewrite(self) -> None:
        self._name_keys()
        for site in self.definitions.steps.sites:
            file = self.files[site.path]
            if site.call in self.initializations:
                self._initialization(file, site)
            elif site.variants:
                self._choose(file, site)
            elif site.planned:
                self._call(file, site)
            else:
                self._eager(file, site)

    def _name_keys(self) -> None:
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

    def _initialization(self, file: File, site: Site) -> None:
        statement = site.runs[0].visit.statement
        if code := self.initializations[site.call]:
            file.substitute(site.call, code)
        elif site.discards:
            file.delete(statement)
        else:
            file.substitute(site.call, "None")

    def _eager(self, file: File, site: Site) -> None:
        run, effects = site.runs[0], self.definitions.effects
        if run.feed_expr and self.facts.has_side_effect(run.feed_expr, run.visit):
            raise run.visit.blocked("TFM303", "this run needs no feed, but making one does something", site.call)
        if any(node.op in DIFFERENTIATING for node in run.fetched):
            raise run.visit.blocked("TFM302", "this run differentiates in the middle of host code", site.call)
        self._holding(site, "")
        self._forget(file, site, keep=[site.fetch, run.fetch_expr])
        for part in getattr(site.fetch, "elts", ()):
            if self.facts.is_only(part, Kind.INITIALIZER):
                file.substitute(part, "None")
        template = "{0}"
        if effects.pending(run.fetched):
            template = f"{file.imports.support('updates.apply_updates')}({{0}})"
        if any(map(acts, run.fetched)):
            template = self._in_loop(site, template)
        if not site.discards and not all(leaf.valueless for leaf in site.leaves):
            plain = not site.is_list and site.leaves[0].plain
            template = (
                (template if "(" in template else "{0:atom}") + ".numpy()"
                if plain
                else f"{file.imports.support('feeds.to_numpy')}({template})"
            )
        if (
            site.discards
            and template == "{0}"
            and not any(isinstance(node, ast.Call) for node in ast.walk(run.fetch_expr))
        ):
            file.delete(run.visit.statement)
        else:
            file.replace(site.call, template, run.fetch_expr)

    def _forget(self, file: File, site: Site, keep: list[ast.expr]) -> None:
        """Marks all of the call as gone, but the parts that live on."""
        kept = {outer for expr in keep for outer in file.ancestors(expr)}
        pending: list[ast.AST] = [site.call]
        while pending:
            node = pending.pop()
            if node not in kept:
                file.gone.add(node)
            elif node not in keep:
                pending += ast.iter_child_nodes(node)

    def _call(self, file: File, site: Site) -> None:
        run, callee = site.runs[0], self._callee(site)
        arguments, kept = self._agreed_arguments(file, site)
        self._forget(file, site, kept)
        if display := named_display(self.facts, site.runs):
            file.delete(display)
        statement = run.visit.statement
        before, _, after = self._converted(file, site, self._in_loop(site, "\0")).partition("\0")
        file.edit(
            site.call,
            lambda old: file.fitted(site.call, old, before + _laid_out(file, site, callee, arguments) + after),
        )
        if isinstance(statement, ast.Assign) and (site.discards or site.targets):
            keep = [not site.discards and not leaf.idle for leaf in site.leaves]
            file.edit(statement, partial(_with_targets, keep))

    def _choose(self, file: File, site: Site) -> None:
        run, fetch = site.runs[0], site.fetch
        for step in (part.step for part in site.planned if part.step):
            own = (leaf for leaf in step.leaves if leaf in site.leaves)
            step.usage.overrides.update({leaf.expr: file.code(leaf.expr, step.usage.overrides) for leaf in own})
        for leaf in site.leaves:
            file.substitute(leaf.expr, f'"{leaf.key}"')
        names = file.code(fetch)
        listed = names if isinstance(fetch, ast.Name) and self._is_flat(fetch) else f"{file.tf}.nest.flatten({names})"
        calls, kept = [], [fetch]
        for keys, variant in site.variants:
            call = "None"
            if variant.planned:
                arguments, used = self._agreed_arguments(file, variant)
                call = _laid_out(file, variant, self._callee(variant), arguments)
                kept += used
            calls.append((" and ".join(f'"{key}" in {listed}' for key in keys), self._in_loop(site, call)))
        self._forget(file, site, kept)
        branches = [f"{call} if {test}" for test, call in calls[:-1]] + [calls[-1][1]]
        code = " else ".join(branches) if len(branches) < 2 else "(\n    " + "\n    else ".join(branches) + "\n)"
        statement = run.visit.statement
        if site.discards:
            file.replace_statement(statement, _as_statements(calls, ""))
        elif len(calls) > 1 and isinstance(statement, ast.Assign) and statement.value is site.call:
            results = file.fresh("outputs", "step_outputs", "results")
            file.insert_before(statement, _as_statements(calls, f"{results} = "))
            file.replace(site.call, "{0}", f"{file.imports.support('feeds.select')}({results}, {names})")
        else:
            file.replace(site.call, "{0}", f"{file.imports.support('feeds.select')}({code}, {names})")

    def _in_loop(self, site: Site, call: str) -> str:
        """A supervised loop acts after each step."""
        assert isinstance(site.call.func, ast.Attribute)
        session, call = site.call.func.value, self._holding(site, call)
        if not any(node.kind is Kind.LOOP for node in self.facts.nodes_at(session)):
            return call
        if not self.facts.is_only(session, Kind.LOOP):
            raise site.runs[0].visit.blocked("TFM304", "this runs both in a supervised loop and outside one", site.call)
        self.files[site.path].still_used.add(session)
        return f"{ast.unparse(session)}.after_step({call})"

    def _holding(self, site: Site, call: str) -> str:
        """A variable that was fed holds that value for the length of the call."""
        file, run = self.files[site.path], site.runs[0]
        if not any(other.held for other in site.runs):
            return call
        assert isinstance(run.feed_expr, ast.Dict)
        held = {node for key in run.held for node in self.facts.nodes_at(key)}
        changed = (
            one for other in site.runs for node in upstream(other.fetched) for one in node.facts.get("changes", ())
        )
        if held.intersection(changed) or any(other.held != run.held for other in site.runs) or not site.step:
            raise run.visit.blocked("TFM303", "this run feeds a variable that it also changes or fetches", site.call)
        pairs = [pair for pair in zip(run.feed_expr.keys, run.feed_expr.values, strict=True) if pair[0] in run.held]
        file.still_used.update(node for pair in pairs for part in pair if part for node in ast.walk(part))
        values = ", ".join(f"{file.code(key)}: {file.code(value)}" for key, value in pairs if key)
        return f"{file.imports.support('feeds.with_values')}({{{values}}}, lambda: {call})"

    def _is_flat(self, fetch: ast.expr) -> bool:
        contents = [getattr(value, "content", None) for value in self.facts.values(fetch)]
        lists = all(isinstance(content, Items) for content in contents)
        inner = [item for content in contents if isinstance(content, Items) for item in (*content.known, content.rest)]
        return lists and not any(isinstance(option, Container) for item in inner if item for option in options(item))

    def _callee(self, site: Site) -> str:
        uses = [(p.step, home, run) for p in site.planned for run, home in zip(p.runs, p.homes, strict=True) if p.step]
        if len({step.name for step, _, _ in uses}) == 1 and not any(
            sees(run.visit.frame, home) for _, home, run in uses
        ):
            for node in (node for leaf in site.leaves for node in ast.walk(leaf.expr)):
                named = isinstance(node, ast.Name | ast.Attribute | ast.Subscript)
                found = [(home.receiver, self.facts.values(node, [run.visit])) for _, home, run in uses]
                owners = {frame.receiver for step, _, _ in uses for frame in self.facts.frames_of[step.scope]}
                if named and all(receiver in values and set(values) <= {*owners, NONE} for receiver, values in found):
                    for step, _, _ in uses:
                        step.published = True
                    return f"{ast.unparse(node)}.{uses[0][0].name}"
        needs = [self.definitions.need(step, home, run.visit.frame) for step, home, run in uses]
        try:
            return self.inputs.handover.code(needs)
        except Blocked:
            if not is_ambiguous(needs):
                raise
            cause = "this run fetches another tensor in each turn of a loop"
            raise site.runs[0].visit.blocked("TFM302", cause, site.call) from None

    def _agreed_arguments(self, file: File, site: Site) -> _Arguments:
        """The same code has to suit each step that the site may call."""
        first, *others = (self._arguments(file, part, part.step) for part in site.planned if part.step)
        feed = site.runs[0].feed_expr
        return first if feed is None or all(other == first for other in others) else self._picked(file, feed)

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

    def _converted(self, file: File, site: Site, call: str) -> str:
        values: list[Leaf] = [leaf for leaf in site.leaves if not leaf.idle]
        if site.discards or not values or site.runs[0].is_served:
            return call
        if len(values) == 1:
            code = (
                call
                if values[0].valueless
                else f"{call}.numpy()"
                if values[0].plain
                else f"{self._to_numpy(file)}({call})"
            )
            return f"[{code}]" if site.is_list and not site.targets else code
        if all(leaf.plain and not leaf.valueless for leaf in values):
            return f"[value.numpy() for value in {call}]"
        return (
            f"{self._to_numpy(file)}({call})"
            if site.targets or isinstance(site.fetch, ast.Tuple) or isinstance(file.parents[site.call], ast.Subscript)
            else f"list({self._to_numpy(file)}({call}))"
        )

    def _to_numpy(self, file: File) -> str:
        return file.imports.support("feeds.to_numpy")


def _as_statements(calls: list[tuple[str, str]], prefix: str) -> str:
    if len(calls) == 1:
        return prefix + calls[0][1]
    headers = [f"{'el' * bool(index)}if {test}:" for index, (test, _) in enumerate(calls[:-1])] + ["else:"]
    bodies = (indent(prefix + call, "    ") for _, call in calls)
    return "\n".join(f"{header}\n{body}" for header, body in zip(headers, bodies, strict=True))


def _laid_out(file: File, site: Site, callee: str, arguments: list[tuple[str, ast.expr]]) -> str:
    parts = []
    for template, value in arguments:
        code = file.code(value)
        parts.append(template.replace("{callee}", callee).replace("{0:atom}", "\0").replace("{0}", "\1"))
        parts[-1] = (
            parts[-1]
            .replace("\0", atom(code))
            .replace("\1", atom(code) if isinstance(value, ast.Tuple | ast.GeneratorExp) else code)
        )
    line = f"{callee}({', '.join(parts)})"
    if len(line) + site.call.col_offset <= _WIDTH or len(parts) < 2 or site.call.lineno == site.call.end_lineno:
        return line
    return f"{callee}(\n" + "".join(f"    {part},\n" for part in parts) + ")"


def _with_targets(keep: list[bool], assign: Any) -> Any:
    if not any(keep):
        return cst.Expr(assign.value, semicolon=assign.semicolon)
    target = assign.targets[0].target
    elements = [element for element, kept in zip(target.elements, keep, strict=True) if kept]
    elements[-1] = elements[-1].with_changes(comma=cst.MaybeSentinel.DEFAULT)
    new = elements[0].value if len(elements) == 1 else target.with_changes(elements=elements)
    return assign.with_changes(targets=[assign.targets[0].with_changes(target=new)])
