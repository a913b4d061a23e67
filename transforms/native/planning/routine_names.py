"""Names the steps and stages after what they fetch or compute."""

import ast
import builtins
from collections.abc import Iterator

from tfmigrate.analysis.tensorflow.domain.values import Instance, Kind, upstream
from tfmigrate.transforms.editing.fresh_names import first_free, label
from tfmigrate.transforms.native.binding.attributes import OF_KERAS, SET_BY_KERAS
from tfmigrate.transforms.native.planning.effects import OPTIMIZING
from tfmigrate.transforms.native.planning.routines import Leaf, Step
from tfmigrate.transforms.native.planning.steps import Steps
from tfmigrate.transforms.native.slicing.picked_fetches import acts

_BUILTINS = frozenset(f"{name}{ending}" for name in dir(builtins) for ending in ("", "_"))


class RoutineNames:
    def __init__(self, steps: Steps) -> None:
        self.steps, self.bindings, self.facts, self.files = steps, steps.bindings, steps.facts, steps.bindings.files

    def name_all(self) -> None:
        for step in sorted(self.steps.all, key=lambda step: (not step.runs, -len(step.runs))):
            file = self.files[step.frame.path]
            unfit = {*_BUILTINS, *((*OF_KERAS, *SET_BY_KERAS, "compute_loss") if step.frame.receiver else ())}
            wishes = [wish for wish in self._step_wishes(step) if wish and wish not in unfit]
            free = (wish for wish in wishes if self.bindings.is_vacated(file, wish) and not self._is_input(wish))
            if twins := self._twins(step):
                self._name_alike([step, *twins], wishes)
            step.name = step.name or self.bindings.claim(file, next(free, "") or file.fresh(*wishes))
        for stage in (stage for stage in self.steps.stages if not stage.is_call and not stage.name):
            result = (stage.results or [label(stage.units[-1].statement)])[-1].lstrip("_") or "graph"
            verb = "apply" if stage.units[0].has_effect else "compute"
            made = self.facts.values(getattr(stage.units[-1].statement, "value", None))
            verb = "build" if any(isinstance(value, Instance) for value in made) else verb
            first = not any(
                other.name in ("forward", "call") for other in self.steps.stages if other.scope is stage.scope
            )
            inputs = {one.name for one in self.bindings.inputs.all}
            trunk = first and len(stage.units) > 2 and set(stage.parameters) <= inputs and verb == "compute"
            stage.name = self.files[stage.frame.path].fresh("forward" * trunk, f"{verb}_{result}", f"build_{result}")

    def _twins(self, step: Step) -> list[Step]:
        """The steps that other classes offer to the same run."""
        found = [step]
        for known in found:
            for site in self.steps.sites:
                steps = dict.fromkeys(part.step for part in site.alternatives if part.step)
                if known in steps and len({other.scope for other in steps}) == len(steps):
                    found += [other for other in steps if other not in found and other.frame.receiver]
        return found[1:]

    def _name_alike(self, steps: list[Step], wishes: list[str]) -> None:
        if not steps[0].name:
            files = [self.files[step.frame.path] for step in steps]
            name = first_free(wishes, {word for file in files for word in file.words})
            for step, file in zip(steps, files, strict=True):
                step.name = self.bindings.claim(file, name)

    def _is_input(self, name: str) -> bool:
        return any(one.name == name for one in self.bindings.inputs.all)

    def _step_wishes(self, step: Step) -> Iterator[str]:
        acting = [leaf for leaf in step.leaves if any(map(acts, leaf.nodes))]
        words = [word for leaf in step.leaves if leaf not in acting and (word := self._word(leaf))]
        base = step.wish or (self._word(acting[0]) if acting else "_and_".join(words) if len(words) < 3 else "")
        optimizing = {node.expr for node in self.facts.of_kind(Kind.EFFECT) if node.op in OPTIMIZING}
        trains = any(node.op in (*OPTIMIZING, "train_op") for leaf in acting for node in upstream(leaf.nodes))
        if trains:
            here = {expr for expr in optimizing if expr in self.files[step.frame.path].parents}
            yield from (
                ["train_step"] if len(here) <= 1 or len(acting) > 1 else [base, f"{base.removesuffix('_op')}_step"]
            )
            yield from (f"{'train_step' if len(here) <= 1 else base}_with_{word}" for word in reversed(words))
            yield from ["train_only"] if not words else []
        yield from [base] if base else ["evaluate", "_and_".join(words[:2])]
        yield from ["create_more_weights"] if step.builds and not step.leaves else []
        yield f"{'run' if acting else 'compute'}_{base.rstrip('_') or 'outputs'}"
        yield from [f"evaluate_{base}"] if base and not acting else []
        yield from (f"{base or 'evaluate'}_with_{word}" for word in reversed(words) if word not in base)
        yield from (f"{base}_from_{one.name}" for one in step.inputs if base)

    def _word(self, leaf: Leaf) -> str:
        calls = [node for node in ast.walk(leaf.expr) if isinstance(node, ast.Call)]
        inner = next((word for call in calls for arg in call.args if (word := label(arg))), "")
        return f"{label(leaf.expr)}_{inner}".strip("_") if isinstance(leaf.expr, ast.Call) else label(leaf.expr)
