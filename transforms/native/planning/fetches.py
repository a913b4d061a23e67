"""Reads what each run fetches, and restates it in terms of the function that will compute it."""

import ast

from tfmigrate.analysis.tensorflow.domain.values import (
    Frame,
    Instance,
    Kind,
    Library,
    Node,
    Read,
    Run,
    Visit,
    nodes_in,
    options,
)
from tfmigrate.analysis.tensorflow.program_index import ProgramIndex
from tfmigrate.transforms.native.binding.bindings import Bindings, Usage
from tfmigrate.transforms.native.planning.routines import Leaf, Site
from tfmigrate.transforms.native.slicing.picked_fetches import acts, is_picked
from tfmigrate.transforms.native.slicing.units import slot_of
from tfmigrate.transforms.native.slicing.value_paths import expression_for, receiver_name

_DISPLAYS = (ast.List, ast.Tuple, ast.Dict)
_ONE_RUN_EACH = "Write one run for each choice, with its fetches spelled out."


class OutOfReach(Exception):
    """The fetch uses a host value that only the run site has."""


def named_display(facts: ProgramIndex, runs: list[Run]) -> ast.Assign | None:
    """The statement `fetches = [...]`, if it serves this run alone."""
    reads = facts.reads_of.get(runs[0].fetch_expr, [])
    writers = {writer.statement for read in reads for writer in read.writers}
    statement = writers.pop() if len(writers) == 1 else None
    if not isinstance(runs[0].fetch_expr, ast.Name) or not isinstance(statement, ast.Assign):
        return None
    if not isinstance(statement.value, _DISPLAYS) or any(visit.made for visit in facts.visits_of[statement]):
        return None
    if any(isinstance(node, ast.IfExp) for node in ast.walk(statement)):
        return None
    frames = {read.visit.frame for read in reads}
    others = (read for frame in frames for visit in facts.visits if visit.frame is frame for read in visit.reads)
    alone = all(read in reads for read in others if any(writer.statement is statement for writer in read.writers))
    return statement if alone and all(read.cell.owner is read.visit.frame for read in reads) else None


def site_of(facts: ProgramIndex, call: ast.Call, runs: list[Run]) -> Site:
    display = named_display(facts, runs)
    if not display and is_picked(facts, runs):
        raise runs[0].visit.blocked(
            "TFM302", "what this run fetches is chosen while the program runs", call, _ONE_RUN_EACH
        )
    fetch = display.value if display else runs[0].fetch_expr
    listed = isinstance(fetch, ast.List | ast.Tuple) and not any(isinstance(e, ast.Starred) for e in fetch.elts)
    parts = fetch.elts if listed and isinstance(fetch, ast.List | ast.Tuple) else [fetch]
    parts = [part for part in parts if not facts.is_only(part, Kind.INITIALIZER)] or parts
    site = Site(call, runs, fetch, [leaf_of(facts, part, runs[0].visit.frame.path) for part in parts])
    statement = runs[0].visit.statement
    whole = getattr(statement, "value", None) is call
    targets = statement.targets if whole and isinstance(statement, ast.Assign) else []
    shown = _is_displayed(runs[0].visit) and not all(leaf.valueless for leaf in site.leaves)
    site.discards = whole and (
        (isinstance(statement, ast.Expr) and not shown) or (bool(targets) and not _is_read(facts, targets, runs))
    )
    if (
        listed
        and len(targets) == 1
        and isinstance(targets[0], ast.Tuple | ast.List)
        and len(targets[0].elts) == len(parts)
    ):
        names = targets[0].elts
        if not any(leaf.idle and _is_read(facts, [name], runs) for leaf, name in zip(site.leaves, names, strict=True)):
            site.targets = names
    picked = _only_value(site, statement) if listed and not display else None
    if picked and all(leaf.idle for leaf in site.leaves if leaf is not picked[1]):
        site.picking = picked[0]
        return site
    for leaf in site.leaves if site.discards else ():
        leaf.idle |= any(map(acts, leaf.nodes))
    if not site.discards and not site.targets:
        for leaf in site.leaves:
            leaf.idle = False
    return site


def _only_value(site: Site, statement: ast.stmt) -> tuple[ast.Subscript, Leaf] | None:
    """`run([train, loss])[1]`, with the fetch that it picks."""
    for node in ast.walk(statement):
        match node:
            case ast.Subscript(value=call, slice=ast.Constant(value=int() as index)) if call is site.call:
                whole = len(site.leaves) == len(getattr(site.fetch, "elts", ())) > index
                return (node, site.leaves[index]) if whole and not site.leaves[index].idle else None
    return None


def _is_displayed(visit: Visit) -> bool:
    """A notebook shows the value of an expression that may be the last of its cell."""
    return visit.frame.path.endswith(".ipynb") and visit.parent is None


def belongs_to_runs(facts: ProgramIndex) -> set[ast.AST]:
    """The statements that only say what a run fetches."""
    return {display for runs in facts.sites.values() if (display := named_display(facts, runs))}


def _is_read(facts: ProgramIndex, targets: list[ast.expr], runs: list[Run]) -> bool:
    """Only the conventional `_` is dropped, and only if nothing looks at it."""
    names = [node for target in targets for node in ast.walk(target) if isinstance(node, ast.expr)]
    if not all(isinstance(node, ast.Tuple | ast.List) or getattr(node, "id", "") == "_" for node in names):
        return True
    visits = {run.visit for run in runs}
    frames = {visit.frame for visit in visits}
    reads = (read for visit in facts.visits if visit.frame in frames for read in visit.reads if read.cell.name == "_")
    return any(read.writers & visits for read in reads)


def leaf_of(facts: ProgramIndex, expr: ast.expr, path: str, nodes: list[Node] | None = None) -> Leaf:
    values = facts.values(expr) if nodes is None else nodes
    found = nodes_in(*values)
    single = bool(values) and all(isinstance(value, Node) for value in values)
    valueless = bool(found) and all(n.facts.valueless or n.kind is Kind.INITIALIZER for n in found)
    dense = not any(node.nested or node.facts.valueless or _may_be_slices(node) for node in found)
    # Some of contrib's functions give a dictionary or a tuple.
    dense &= not any(node.op.startswith("contrib.") for node in found)
    return Leaf(expr, path, found, valueless and single, single and dense, idle=valueless)


def _may_be_slices(node: Node) -> bool:
    return any(n.op in ("gradients", "compute_gradients") for n in (node, *(node.inputs if node.op == "part" else ())))


class Fetches:
    def __init__(self, bindings: Bindings) -> None:
        self.bindings, self.units, self.facts = bindings, bindings.units, bindings.facts

    def visits(self, leaf: Leaf, run: Run) -> list[Visit]:
        """Where the leaf is evaluated for this run: at the run itself, or in the statement that lists it."""
        if leaf.expr in run.visit.values:
            return [run.visit]
        found = self.facts.visits_of[self.bindings.files[leaf.path].statement_of(leaf.expr)]
        return [visit for visit in found if visit.frame is run.visit.frame and not visit.is_other_case(run.visit)]

    def called(self, leaf: Leaf, run: Run) -> list[Visit]:
        inside = set(ast.walk(leaf.expr))
        tops = (top for frame in run.visit.callees if frame.call in inside for top in frame.body)
        return [visit for top in tops for visit in top.subtree]

    def reads(self, leaf: Leaf, run: Run) -> list[Read]:
        """What the leaf reads in this run's context, itself or through the functions that it calls."""
        inside = set(ast.walk(leaf.expr))
        found = [read for visit in self.visits(leaf, run) for read in visit.reads if read.expr in inside]
        return found + [read for visit in self.called(leaf, run) for read in visit.reads]

    def writers(self, leaf: Leaf, run: Run) -> list[Visit]:
        """Who made what the leaf names."""
        writers = self.bindings.aliases.writers
        own = [writer for visit in self.visits(leaf, run) for writer in writers(visit, leaf.expr)]
        return own + [writer for visit in self.called(leaf, run) for writer in writers(visit)]

    def usage(self, leaves: list[Leaf], run: Run, frame: Frame) -> Usage:
        usage = Usage()
        for leaf in leaves:
            reads = {read.expr: read for read in self.reads(leaf, run)}
            if isinstance(leaf.expr, ast.Subscript) and (variable := self._packed_variable(leaf, run, frame)):
                usage.overrides[leaf.expr] = variable
                continue
            self.bindings.scan(leaf.expr, usage, self.visits(leaf, run) or [run.visit])
            self._translate(leaf.expr, reads, usage, run.visit, frame)
            inside = set(ast.walk(leaf.expr))
            for read in (read for expr, read in reads.items() if expr not in inside):
                if isinstance(read.cell.owner, Instance) and read.nodes and not self._stays_an_attribute(read):
                    raise read.visit.blocked("TFM302", "a run fetches this tensor through a method", read.expr)
                if isinstance(read.cell.owner, Frame) and read.cell.owner.scope in self.units.homes:
                    remote = (
                        self.units.reads_moved(read)
                        or self.units.is_lost(read.value)
                        or any(node.kind is Kind.INPUT for node in read.nodes)
                    )
                    if remote:
                        raise read.visit.blocked(
                            "TFM304",
                            "this helper reads a tensor from outside",
                            read.expr,
                            advice="Pass the tensor to it as an argument.",
                        )
        return usage

    def _stays_an_attribute(self, read: Read) -> bool:
        """Whether a method finds it on its object: the step puts it there, or it is still what the host put there."""
        if slot_of(read.cell) in self.bindings.locals:
            return False
        is_gone = self.units.is_lost(read.value) or any(node.kind is Kind.INPUT for node in read.nodes)
        return not is_gone or self.units.reads_moved(read)

    def _packed_variable(self, leaf: Leaf, run: Run, frame: Frame) -> str | None:
        """The frame's own name for `ops["step"]`, where `ops` also held what has moved."""
        values = self.facts.values(leaf.expr, self.visits(leaf, run))
        lone = (
            len(values) == 1 and isinstance(values[0], Node) and values[0].kind is Kind.VARIABLE and not values[0].many
        )
        mixed = any(self.units.is_lost(read.value) for read in self.reads(leaf, run))
        return expression_for(values[0], frame, self.bindings.inputs.name_of) if lone and mixed else None

    def _translate(self, expr: ast.AST, reads: dict[ast.AST, Read], usage: Usage, visit: Visit, frame: Frame) -> None:
        read = reads.get(expr)
        if expr in usage.overrides:
            return
        if read and frame.receiver in options(read.value) and read.cell.owner is not frame:
            usage.overrides[expr] = receiver_name(frame.scope)
        elif isinstance(expr, ast.Name) and read and not self.units.reads_moved(read):
            if not self._means_the_same(read, frame):
                found = expression_for(read.value, frame, self.bindings.inputs.name_of)
                if not found or not isinstance(read.value, Node) and not hasattr(read.value, "cells"):
                    raise OutOfReach
                usage.overrides[expr] = found
        else:
            for child in ast.iter_child_nodes(expr):
                self._translate(child, reads, usage, visit, frame)

    def _means_the_same(self, read: Read, frame: Frame) -> bool:
        if isinstance(owner := read.cell.owner, Frame) and owner.scope not in self.units.homes:
            # A comprehension in the fetch goes along with it. One round the run does not.
            if any(run.call in set(ast.walk(owner.scope)) for run in read.visit.runs.values()):
                raise OutOfReach
            return True
        name = read.cell.name
        cell = next(
            (outer.cells[name] for outer in frame.enclosing if outer.cells.get(name) and outer.cells[name].writes),
            None,
        )
        same_library = cell and isinstance(read.value, Library) and cell.writes[-1][2] == read.value
        return cell is read.cell or bool(same_library)
