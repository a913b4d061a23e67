"""What a migration did, as plain data. Reports, the stored record and verify all read this."""

from dataclasses import dataclass, field, replace

from tfmigrate.core.findings import Finding, Status


@dataclass(frozen=True)
class Place:
    """A line of an original file."""

    path: str
    line: int


@dataclass(frozen=True)
class Binding:
    """A step's parameter or result, and the line that made the tensor it stands for."""

    name: str
    origin: Place


@dataclass(frozen=True)
class StepRecord:
    path: str
    # The function's `__qualname__` in the new file.
    qualname: str
    parameters: tuple[Binding, ...]
    # In the order returned. One result is returned bare, several as a tuple, or as a dict when `returns_dict`.
    results: tuple[Binding, ...]
    returns_dict: bool
    updates_state: bool


@dataclass(frozen=True)
class RunRecord:
    """A `run` or `eval` call. It has no steps if it became eager code or, like an initializer, went away."""

    place: Place
    end_line: int
    steps: tuple[StepRecord, ...]


@dataclass(frozen=True)
class VariableRecord:
    """A line that created variables: one, or those of a layer, perhaps many times over."""

    origin: Place
    # None where the name is only known at run time. For a layer, the prefix of its variables' names.
    tf1_name: str | None
    # Where it now lives, such as "Model.W" or "store".
    owner: str


@dataclass(frozen=True)
class SignatureChange:
    place: Place
    name: str
    change: str


@dataclass
class Program:
    """A graph with all the code that builds and runs it. Entry points that share a builder are one program."""

    files: list[str]
    entry_points: list[str]
    status: Status
    # 1 to 5, the highest that any of its graphs needed. None unless a graph was made native.
    form: int | None = None
    findings: list[Finding] = field(default_factory=list)
    runs: list[RunRecord] = field(default_factory=list)
    variables: list[VariableRecord] = field(default_factory=list)
    signature_changes: list[SignatureChange] = field(default_factory=list)
    # The commands under which it gave the original's numbers. Without any, the status is the analysis's word alone.
    verified: list[str] = field(default_factory=list)
    # The new text of each of `files` that changes.
    texts: dict[str, str] = field(default_factory=dict)

    def without(self, scripts: set[str]) -> list["Program"]:
        """The rest, and the scripts that cannot run as a manual program of their own."""

        def part(paths: set[str], status: Status) -> Program:
            return replace(
                self,
                files=[path for path in self.files if path in paths],
                entry_points=[path for path in self.entry_points if path in paths],
                status=status,
                findings=[finding for finding in self.findings if finding.path in paths],
                texts={path: text for path, text in self.texts.items() if path in paths},
            )

        stopped = replace(part(scripts, Status.MANUAL), runs=[], variables=[], signature_changes=[])
        return [part({*self.files} - scripts, self.status), stopped]
