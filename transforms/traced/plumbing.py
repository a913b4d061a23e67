"""Takes Sessions out of signatures and calls, and renames those that stay as weights."""

import ast
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import libcst as cst

from tfmigrate.analysis.tensorflow.names.source import package_of
from tfmigrate.core.outcome import Place, SignatureChange
from tfmigrate.core.walking import walk
from tfmigrate.transforms.editing.arguments import in_written_order, literal, with_arguments
from tfmigrate.transforms.editing.editor import Editor
from tfmigrate.transforms.editing.fresh_names import first_free, label, words
from tfmigrate.transforms.traced.erasure import Erasure, reads_its_locals
from tfmigrate.transforms.traced.index import Origin
from tfmigrate.transforms.traced.sessions import OF_TESTS, PLAIN, SESSION_WORD, SUPERVISED

_FOR_SESSION = ("weights", "variables", "model_weights", "model_state", "weight_set")
_FOR_FEED = ("feed", "inputs", "feeds", "feed_values")
_KEPT_MEMBERS = {
    *("graph", "graph_def", "close", "as_default", "should_stop", "list_devices", "__exit__", "raw_session"),
}
_RENAMED_MEMBERS = {"_config": "config", "_closed": "closed", "_graph": "graph", "__enter__": "make_default"}
_RENAMED_METHODS = {
    **dict(zip(SUPERVISED, ("managed_weights", "prepare_weights"), strict=True)),
    **dict(zip(OF_TESTS, ("cached_weights", "cached_weights", "new_weights"), strict=True)),
}
_TAKES_A_SESSION = re.compile(
    r"simple_save$|saved_model\.(loader\.)?load$|convert_variables_to_constants$|^train\.global_step$"
    r"|\.(start_queue_runners|create_threads|add_meta_graph_and_variables|summary_computed|start_standard_services)$"
)
_ONLY_HOLD_THEM = ("append", "add", "put", "insert", "setdefault", "remove", "format", "submit", "apply_async")
_PYTHON_ITSELF = ("functools", "threading", "multiprocessing", "concurrent", "collections", "atexit", "contextlib")
# With these in the program, a Saver or a callback may be TensorFlow's own.
_LENDS_ITS_OWN = re.compile(r"Scaffold|Checkpoint$|swapping_saver|assign_from_\w+_fn|get_collection_saver")


class Plumbing:
    def __init__(self, erasure: Erasure, editors: dict[str, Editor], trace: str) -> None:
        self.erasure, self.sessions, self.index = erasure, erasure.sessions, erasure.index
        self.editors, self.trace = editors, trace
        self.signature_changes: list[SignatureChange] = []
        self.new_names = self._choose_names()
        # Expressions that are no longer in the code.
        self._gone: set[ast.AST] = set()
        self._lent: list[ast.expr] = []
        references = (use for source in self.index.files.values() for use in source.references.values())
        self._has_stock_callees = any(_LENDS_ITS_OWN.search(use.name) for use in references)

    def rewrite(self) -> None:
        runs = self.sessions.runs
        self._gone |= {run.session for run in runs.values() if run.session and self.erasure.is_implicit(run.session)}
        for call in self.index.nodes(ast.Call):
            if call not in runs:
                self._pass_on(call)
        for holder in sorted(self.erasure.erased, key=lambda holder: holder[0]):
            for store in self.sessions.mentions[holder]:
                self._erase_store(store)
        for holder in self.erasure.erased:
            for node in self.sessions.mentions[holder]:
                if isinstance(node, ast.expr) and node not in self._gone:
                    self._editor(node).replace(node, f"{self.trace}.weights()")
                    self._gone.add(node)
        for creation in self.sessions.creations:
            self._create(creation)
        for member in self.index.nodes(ast.Attribute):
            self._use_member(member)
        self._rename()
        self._lent += self.sessions.doubtful()  # anything but weights comes back as it is
        for session in self._lent:
            self._editor(session).replace(session, f"{self.trace}.runner({{0}})", session)

    def _editor(self, node: ast.AST) -> Editor:
        return self.editors[self.index.path(node)]

    def _create(self, call: ast.Call) -> None:
        editor = self._editor(call)
        if isinstance(call.func, ast.Attribute) and not self.index.tf_callee(call):
            editor.edit(call.func, partial(_with_name, "attr", _RENAMED_METHODS[call.func.attr]))
        elif self.index.tf_callee(call) in PLAIN:
            if any(isinstance(argument, ast.Starred) for argument in call.args):
                raise self.index.blocked(call, "the arguments of this Session are unpacked from `*`")
            targets: set[ast.AST] = {*call.args[:1], *(keyword for keyword in call.keywords if keyword.arg == "target")}
            if targets:
                editor.edit(call, partial(_with_arguments, call, targets, set()))
        item = self.index.parent(call)
        if isinstance(item, ast.withitem) and isinstance(name := item.optional_vars, ast.Name):
            holder = self.sessions.holder(name)
            uses = [node for node in self.sessions.mentions[holder or ("", None)] if node not in self._gone]
            is_lent = self.index.function_of(call) is editor.tree and self.erasure.is_imported(self.index.path(call))
            if not is_lent and all(isinstance(self.index.parent(node), ast.withitem) for node in uses):
                self._gone.add(name)
                place = vars(self.index.parent(item))["items"].index(item)
                editor.edit(self.index.parent(item), partial(_without_as, place))

    def _pass_on(self, call: ast.Call) -> None:
        """Leaves a Session out of a call, or hands it over in the form that the callee needs."""
        index, dropped, positional = self.index, set[ast.AST](), set[ast.AST]()
        arguments: list[ast.expr | ast.keyword] = [*call.args, *call.keywords]
        for argument in arguments:
            value = argument.value if isinstance(argument, ast.keyword) else argument
            if not self.sessions.is_session(value):
                if self._takes_a_session(call) and argument is arguments[0]:
                    self._lend_unseen(call, argument)
                continue
            takers, method = self.erasure.receivers(call, value), getattr(call.func, "attr", "")
            is_saver = not takers and method in ("save", "restore") and not index.library(call.func)
            is_first = argument is arguments[0]
            if takers and self.erasure.erased.issuperset(takers):
                dropped.add(argument)
                self._gone.add(value)
            elif is_saver and is_first and not self._has_stock_callees and not index.attribute_stores(method, call):
                is_implicit = self.erasure.is_implicit(value)
                (dropped if is_implicit else positional).add(argument)
                self._gone |= {value} if is_implicit else set()
            elif not takers and self._needs_a_runner(call):
                positional |= {argument} if is_first and not index.targets(call.func) else set()
                self._lend(value)
        feed = next((keyword for keyword in call.keywords if keyword.arg == "feed_dict"), None)
        if feed and self._is_tensorflows(call):
            positional |= self._up_to_feed(call, feed)
        if dropped or positional:
            self._editor(call).edit(call, partial(_with_arguments, call, dropped, positional))
        self._gone |= positional & {*call.keywords}

    def _takes_a_session(self, call: ast.Call) -> bool:
        is_method = not self.index.library(call.func) and not self.index.targets(call.func)
        return bool(_TAKES_A_SESSION.search(self.index.tf_callee(call) or (f".{label(call)}" if is_method else "")))

    def _lend_unseen(self, call: ast.Call, first: ast.expr | ast.keyword) -> None:
        """The Session has come by a way that was not followed, such as a dictionary."""
        if isinstance(first, ast.Starred):
            raise self.index.blocked(call, "a Session may be among the arguments that are unpacked from `*`")
        if isinstance(first, ast.expr):
            self._lent += [first] if literal(first) is not None else []
        elif not all(keyword.arg for keyword in call.keywords):
            values = [value for table in self.index.nodes(ast.Dict) for value in table.values]
            values += [k.value for made in self.index.nodes(ast.Call) if label(made) == "dict" for k in made.keywords]
            if not (stored := [value for value in values if self.sessions.is_session(value)]):
                raise self.index.blocked(call, "a Session may be among the arguments that are unpacked from `**`")
            for value in stored:
                self._lend(value)
        else:
            for keyword in call.keywords:
                if keyword.arg in ("sess", "session"):
                    self._lend(keyword.value)

    def _is_tensorflows(self, call: ast.Call) -> bool:
        if self.index.library(call.func):
            return bool(self.index.tf_callee(call))
        return getattr(call.func, "attr", "") == "minimize" and not self.index.callees(call)

    def _up_to_feed(self, call: ast.Call, feed: ast.keyword) -> set[ast.AST]:
        """Where TensorFlow takes a `feed_dict`, it is the second argument."""
        before = [*call.args, *call.keywords[: call.keywords.index(feed)]]
        if len(before) == 1 and getattr(before[0], "arg", None) in (None, "fetches", "session"):
            return {*before, feed}
        raise self.index.blocked(call, f"`{label(call)}` takes a `feed_dict` that has no other spelling here")

    def _needs_a_runner(self, call: ast.Call) -> bool:
        if reference := self.index.library(call.func):
            if not self.index.tf_callee(call) and package_of(reference.spelled) not in _PYTHON_ITSELF:
                raise self.index.blocked(call, f"`{ast.unparse(call.func)}` of another library is given a Session")
            return bool(self.index.tf_callee(call))
        if isinstance(call.func, ast.Attribute) and not self.index.attribute_stores(call.func.attr, call):
            return call.func.attr not in _ONLY_HOLD_THEM
        return self._has_stock_callees and not self.index.targets(call.func)

    def _lend(self, session: ast.expr) -> None:
        if session in self._lent or session in self._gone:
            return
        if self.sessions.holder(session) in self.erasure.erased:
            self._gone.add(session)
            self._editor(session).replace(session, f"{self.trace}.runner()")
        else:
            self._lent.append(session)

    def _erase_store(self, node: ast.AST) -> None:
        if isinstance(node, ast.arg):
            function = self.index.parent(self.index.parent(node))
            assert isinstance(function, ast.FunctionDef)
            self._gone.add(node)
            self._editor(node).edit(function, partial(_without_parameter, node.arg))
            place = Place(self.index.path(node), function.lineno)
            self.signature_changes.append(SignatureChange(place, function.name, f"no longer takes `{node.arg}`"))
        elif isinstance(statement := self.index.parent(node), ast.Assign) and node in statement.targets:
            self._gone |= {node, statement.value}
            self._editor(node).remove(statement)

    def _use_member(self, member: ast.Attribute) -> None:
        call = self.index.parent(member)
        if not self.sessions.is_session(member.value) or call in self.sessions.runs or member.attr in _KEPT_MEMBERS:
            return
        if member.attr in _RENAMED_MEMBERS:
            self._editor(member).edit(member, partial(_with_name, "attr", _RENAMED_MEMBERS[member.attr]))
        elif member.attr == "make_callable" and isinstance(call, ast.Call) and call.args:
            inputs = next(iter([*call.args[1:2], *(k.value for k in call.keywords if k.arg == "feed_list")]), "[]")
            self._editor(call).replace(call, "{0}.function({1}, {2}).numpy", member.value, inputs, call.args[0])
        elif member.attr in ("run", "partial_run", "run_step_fn", "_sess", "_tf_sess", "sess_str", "_session"):
            raise self.index.blocked(member, f"`{ast.unparse(member)}` is used other than to run a step")

    def _choose_names(self) -> dict[str, str]:
        """Every use of a word gets the same new one, so the renaming changes no meaning."""
        index, chosen = self.index, dict[str, str]()
        spelled = {word for constant in index.nodes(ast.Constant) for word in _declared_by(constant.value)}
        spelled |= {one.arg for f in filter(reads_its_locals, index.nodes(ast.FunctionDef)) for one in f.args.args}
        old = {name for name, _ in self.sessions.holders - self.erasure.erased if SESSION_WORD.search(name)}
        in_files = {path: words([source.tree]) for path, source in index.files.items()}
        for name in sorted(old | {"feed_dict"}):
            taken = set(chosen.values()).union(*(found for found in in_files.values() if name in found))
            taken |= set(index.attributes) if name in index.attributes else set()
            taken |= {keyword.arg or "" for keyword in index.nodes(ast.keyword)} if name == "feed_dict" else set()
            wishes = _FOR_FEED if name == "feed_dict" else [_reworded(name, word) for word in _FOR_SESSION]
            if name not in spelled:
                chosen[name] = first_free(wishes, taken)
        return chosen

    def _rename(self) -> None:
        for node, change in self._renamings():
            if node not in self._gone:
                self._editor(node).edit(node, change)

    def _renamings(self) -> Iterator[tuple[ast.AST, Callable[[Any], Any]]]:
        index, new = self.index, self.new_names
        for name in index.nodes(ast.Name):
            if name.id in new and not index.library(name):
                yield name, partial(_with_name, "", new[name.id])
        texts = [c for c in index.nodes(ast.Constant) if c.value in new and self._names_something(c)]
        # A named tuple or a dictionary with attributes declares them with strings or keywords.
        declared = {text.value for text in texts}
        declared |= {
            k.arg
            for call in index.nodes(ast.Call)
            if call not in self.sessions.runs
            for k in call.keywords
            if k not in self._gone
        }
        for member in index.nodes(ast.Attribute):
            if member.attr in new and self._is_own_member(member, member.attr in declared):
                yield member, partial(_with_name, "attr", new[member.attr])
        for node in (*index.nodes(ast.FunctionDef), *index.nodes(ast.AsyncFunctionDef), *index.nodes(ast.Lambda)):
            own = [a.arg for a in walk(vars(node)["args"]) if isinstance(a, ast.arg)] + [getattr(node, "name", "")]
            if not new.keys().isdisjoint(own):
                yield node, partial(_with_signature_renamed, new)
        for call in index.nodes(ast.Call):
            names = {k.arg: new[k.arg] for k in call.keywords if k.arg and k.arg in new and k not in self._gone}
            if not names:
                continue
            is_saver = label(call) in ("save", "restore") and not index.callees(call)
            is_foreign = self._is_tensorflows(call) or index.origin(call.func) is Origin.FOREIGN or is_saver
            if call not in self.sessions.runs and (label(call) == "partial" or not is_foreign):
                yield call, partial(_with_keywords_renamed, names)
        for statement in (*index.nodes(ast.Global), *index.nodes(ast.Nonlocal), *index.nodes(ast.ImportFrom)):
            listed = [getattr(each, "asname", None) or getattr(each, "name", each) for each in vars(statement)["names"]]
            uses = index.source(statement).references.values()
            of_library = (use.binding.statement is statement and index.library(use.node) for use in uses)
            if not new.keys().isdisjoint(listed) and not any(of_library):
                yield statement, partial(_with_list_renamed, new)
        for text in texts:
            yield text, partial(_with_text, str(text.value), new[str(text.value)])

    def _is_own_member(self, member: ast.Attribute, is_declared: bool) -> bool:
        index = self.index
        is_own = is_declared and index.origin(member.value) is not Origin.FOREIGN
        is_own |= bool(index.attribute_stores(member.attr, member)) or member.attr in index.definitions
        is_own |= member in index.source(member).references or bool(index.targets(member.value))
        is_hooks = re.search("context|ctx|original_args", label(member.value))
        return (
            is_own
            and not is_hooks
            and not index.library(member)
            and index.parent(member) not in self.sessions.creations
        )

    def _names_something(self, constant: ast.Constant) -> bool:
        """Whether a string stands for the attribute or the keyword that it spells."""
        parent = self.index.parent(constant)
        if isinstance(parent, ast.keyword | ast.JoinedStr) or self.index.tf_callee(parent):
            return False
        around = ast.unparse(parent)
        return literal(constant) in ("sess", "feed_dict") or bool(re.search(r"attr\(|\bkw|__dict__|locals", around))


def _declared_by(value: object) -> list[str]:
    """The attributes that an option, or the field list of a named tuple, may make."""
    if isinstance(value, str) and re.fullmatch(r"--[\w-]+|\w+(, ?\w+)+", value):
        return re.findall(r"\w+", value.lstrip("-").replace("-", "_"))
    return []


def _reworded(name: str, word: str) -> str:
    def cased(found: re.Match[str]) -> str:
        return word.upper() if found[0].isupper() else word.title() if found[0].istitle() else word

    return SESSION_WORD.sub(cased, name)


def _with_name(field: str, name: str, old: Any) -> Any:
    return old.with_changes(**{field: cst.Name(name)}) if field else old.with_changes(value=name)


def _with_text(text: str, new: str, old: Any) -> Any:
    return old.with_changes(value=old.value.replace(text, new)) if isinstance(old, cst.SimpleString) else old


def _without_as(place: int, old: cst.With) -> cst.With:
    items = [item.with_changes(asname=None) if index == place else item for index, item in enumerate(old.items)]
    return old.with_changes(items=items)


def _with_arguments(call: ast.Call, dropped: set[ast.AST], positional: set[ast.AST], old: cst.Call) -> cst.Call:
    plain = {"keyword": None, "equal": cst.MaybeSentinel.DEFAULT}
    pairs = zip(in_written_order(call, old.args), old.args, strict=True)
    kept = [None if was in dropped else new.with_changes(**plain) if was in positional else new for was, new in pairs]
    return with_arguments(old, kept, [])


def _without_parameter(name: str, old: cst.FunctionDef) -> cst.FunctionDef:
    def without(parameters: Any) -> list[cst.Param]:
        kept = [parameter for parameter in parameters if parameter.name.value != name]
        for index, parameter in enumerate(parameters):
            ends_line = "\n" in cst.Module([]).code_for_node(parameter)
            is_last = index == len(parameters) - 1
            if parameter.name.value == name and index and (is_last or ends_line):
                ending = {"comma": parameter.comma, "whitespace_after_param": parameter.whitespace_after_param}
                if "#" not in cst.Module([]).code_for_node(kept[index - 1]):
                    kept[index - 1] = kept[index - 1].with_changes(**ending)
        return kept

    signature = old.params
    by_keyword = without(signature.kwonly_params)
    is_idle = isinstance(signature.star_arg, cst.ParamStar) and not by_keyword
    star = cst.MaybeSentinel.DEFAULT if is_idle else signature.star_arg
    signature = signature.with_changes(params=without(signature.params), kwonly_params=by_keyword, star_arg=star)
    return old.with_changes(params=signature)


def _renamed(new: dict[str, str], node: Any, field: str = "name") -> Any:
    name = getattr(node, field, None)
    is_old = isinstance(name, cst.Name) and name.value in new
    return node.with_changes(**{field: cst.Name(new[getattr(name, "value", "")])}) if is_old else node


def _with_signature_renamed(new: dict[str, str], old: Any) -> Any:
    lists = ("posonly_params", "params", "kwonly_params")
    changes = {field: [_renamed(new, parameter) for parameter in getattr(old.params, field)] for field in lists}
    changes |= {field: _renamed(new, getattr(old.params, field)) for field in ("star_arg", "star_kwarg")}
    return _renamed(new, old).with_changes(params=old.params.with_changes(**changes))


def _with_keywords_renamed(new: dict[str, str], old: cst.Call) -> cst.Call:
    return old.with_changes(args=[_renamed(new, argument, "keyword") for argument in old.args])


def _with_list_renamed(new: dict[str, str], old: Any) -> Any:
    def renamed(item: Any) -> Any:
        alias = getattr(item, "asname", None)
        return _renamed(new, item.with_changes(asname=_renamed(new, alias)) if alias else item)

    return old.with_changes(names=[renamed(item) for item in old.names])
