"""Turns each run into a call of its step, or into plain eager code."""

import ast
from functools import partial
from typing import Any

import libcst as cst

from tfmigrate.analysis.tensorflow.domain.values import NONE, Kind
from tfmigrate.core.blocked import Blocked
from tfmigrate.transforms.editing.expressions import atom
from tfmigrate.transforms.editing.program_files import File
from tfmigrate.transforms.native.binding.handover import is_ambiguous
from tfmigrate.transforms.native.planning.effects import DIFFERENTIATING
from tfmigrate.transforms.native.planning.fetches import named_display
from tfmigrate.transforms.native.planning.routines import Leaf, Site
from tfmigrate.transforms.native.slicing.picked_fetches import acts
from tfmigrate.transforms.native.slicing.value_paths import sees
from tfmigrate.transforms.native.writing.definitions import Definitions
from tfmigrate.transforms.native.writing.feeding import Feeding

_WIDTH = 100


class RunSites:
    def __init__(self, definitions: Definitions, initializing: set[ast.Call]) -> None:
        self.definitions, self.initializing = definitions, initializing
        self.facts, self.files = definitions.facts, definitions.files
        self.feeding = Feeding(definitions.bindings.inputs)

    def rewrite(self) -> None:
        self.feeding.name_keys()
        for site in self.definitions.steps.sites:
            file = self.files[site.path]
            if site.call in self.initializing:
                self._initialization(file, site)
            elif site.planned:
                self._call(file, site)
            else:
                self._eager(file, site)

    def _initialization(self, file: File, site: Site) -> None:
        statement = site.runs[0].visit.statement
        if site.discards:
            file.retire(statement)
        else:
            file.substitute(site.call, "None")

    def _eager(self, file: File, site: Site) -> None:
        run, effects = site.runs[0], self.definitions.effects
        if run.feed_expr and self.facts.has_side_effect(run.feed_expr, run.visit):
            raise run.visit.blocked(
                "TFM303",
                "this run needs no feed, but making one does something",
                site.call,
                advice="Leave the feed out, and make its values in a statement of their own.",
            )
        if any(node.op in DIFFERENTIATING for node in run.fetched):
            raise run.visit.blocked(
                "TFM302",
                "this run differentiates in the middle of host code",
                site.call,
                advice="Make the gradient where the graph is built, and fetch it by its name.",
            )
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
        arguments, kept = self.feeding.arguments(file, site)
        self._forget(file, site, kept)
        if display := named_display(self.facts, site.runs):
            file.delete(display)
        statement = run.visit.statement
        before, _, after = self._converted(file, site, self._in_loop(site, "\0")).partition("\0")
        file.edit(
            site.call,
            lambda old: file.fitted(site.call, old, before + _laid_out(file, site, callee, arguments) + after),
        )
        if site.picking:
            file.replace(site.picking, "{0}", site.call)
        if isinstance(statement, ast.Assign) and (site.discards or site.targets):
            keep = [not site.discards and not leaf.idle for leaf in site.leaves]
            file.edit(statement, partial(_with_targets, keep))

    def _in_loop(self, site: Site, call: str) -> str:
        """A supervised loop acts after each step."""
        assert isinstance(site.call.func, ast.Attribute)
        session = site.call.func.value
        if not any(node.kind is Kind.LOOP for node in self.facts.nodes_at(session)):
            return call
        if not self.facts.is_only(session, Kind.LOOP):
            raise site.runs[0].visit.blocked(
                "TFM304",
                "this runs both in a supervised loop and outside one",
                site.call,
                advice="Write one run for the loop, and one for the other Session.",
            )
        self.files[site.path].still_used.add(session)
        return f"{ast.unparse(session)}.after_step({call})"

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
            return self.definitions.bindings.handover.code(needs)
        except Blocked:
            if not is_ambiguous(needs):
                raise
            cause = "this run fetches another tensor in each turn of a loop"
            raise site.runs[0].visit.blocked(
                "TFM302", cause, site.call, advice="Fetch the whole list in one run, and loop over the results."
            ) from None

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
            is_whole = site.is_list and not site.targets and not site.picking
            return code if not is_whole else f"({code},)" if isinstance(site.fetch, ast.Tuple) else f"[{code}]"
        is_tuple = isinstance(site.fetch, ast.Tuple) and not site.targets
        if all(leaf.plain and not leaf.valueless for leaf in values) and not is_tuple:
            return f"[value.numpy() for value in {call}]"
        return (
            f"{self._to_numpy(file)}({call})"
            if site.targets or isinstance(site.fetch, ast.Tuple) or isinstance(file.parents[site.call], ast.Subscript)
            else f"list({self._to_numpy(file)}({call}))"
        )

    def _to_numpy(self, file: File) -> str:
        return file.imports.support("feeds.to_numpy")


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
