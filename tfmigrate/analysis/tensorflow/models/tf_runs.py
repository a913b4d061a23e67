"""What a run fetches, and what it is fed."""

import ast

from tfmigrate.analysis.tensorflow.domain import actions
from tfmigrate.analysis.tensorflow.domain.machine import Machine
from tfmigrate.analysis.tensorflow.domain.values import (
    HOST,
    NONE,
    Container,
    Either,
    Entries,
    Feed,
    Function,
    Host,
    Instance,
    Items,
    Node,
    Run,
    Value,
    flatten,
    known,
    members,
    nodes_in,
    options,
)


def follow(
    m: Machine, session: Node | None, fetches: Value, feed: Value | None, expr: ast.AST, on_session: bool
) -> Value:
    if not isinstance(expr, ast.Call) or not isinstance(expr.func, ast.Attribute) or _has_stars(expr):
        m.block(
            "TFM302", "a Session is run indirectly", expr, advice="Call `run` itself, without `*` or `**` arguments."
        )
        return HOST
    keywords = {keyword.arg: keyword.value for keyword in expr.keywords}
    given = [*([] if on_session else [expr.func.value]), *expr.args]
    fetch_expr = given[0] if given else keywords["fetches"]
    feed_expr = None if feed is None else given[1] if len(given) > 1 else keywords.get("feed_dict")
    # With no feed, what a caller outside the project can ask for is a variable.
    given_whole = (
        all(isinstance(option, Host) or option == NONE for option in options(fetches))
        and feed is None
        and m.visit.is_outsiders
    )
    given_whole &= any(read.expr is fetch_expr and read.writers == {m.frame.caller} for read in m.visit.reads)
    if any(isinstance(part, Host | Instance | Function) for part in _fetched_parts(fetches)) and not given_whole:
        m.block("TFM302", "what this run fetches is not known", expr)
    if any(isinstance(known(part), str) for part in _fetched_parts(fetches)):
        m.block("TFM302", "this run fetches a tensor by its name", expr)
    certain = _always_in(fetches)
    maybe = dict.fromkeys(node for node in nodes_in(fetches) if node not in certain)
    run = Run(expr, m.visit, session, fetch_expr, feed_expr, certain, maybe, _feed(m, feed or NONE, expr))
    run.is_served = "serving" in (m.frame.caller.memo if m.frame.caller else ()) and isinstance(
        m.frame.scope, ast.Lambda
    )
    earlier = m.visit.runs.setdefault((expr, m.turn), run)
    if earlier is not run:
        earlier.certain, earlier.maybe = _merged(earlier.certain, earlier.maybe, run.certain, run.maybe)
        earlier.feed = Feed(
            *_merged(earlier.feed.certain, earlier.feed.maybe, run.feed.certain, run.feed.maybe), run.feed.is_open
        )
    m.event(actions.RUN, expr, run.fetched, detail=earlier)
    m.impure(expr, "a run")
    return m.host(expr)


def _has_stars(call: ast.Call) -> bool:
    return any(isinstance(arg, ast.Starred) for arg in call.args) or any(not keyword.arg for keyword in call.keywords)


def _merged(certain: dict, maybe: dict, other_certain: dict, other_maybe: dict) -> tuple[dict, dict]:  # type: ignore[type-arg]
    both = {key: value for key, value in certain.items() if key in other_certain}
    everything = {**certain, **maybe, **other_certain, **other_maybe}
    return both, {key: value for key, value in everything.items() if key not in both}


def _fetched_parts(value: Value) -> list[Value]:
    """The leaves of a fetch structure; the keys of a dictionary are only labels."""
    if isinstance(value, Either):
        return [part for option in value.options for part in _fetched_parts(option)]
    if not isinstance(value, Container):
        return [value]
    content = value.content
    inner = list(members(content))[slice(None) if isinstance(content, Items) else slice(1, None, 2)]
    return [part for item in inner if value not in flatten(item) for part in _fetched_parts(item)]


def _always_in(value: Value) -> dict[Node, None]:
    if isinstance(value, Either):
        first, *others = map(_always_in, value.options)
        return {node: None for node in first if all(node in other for other in others)}
    if isinstance(value, Container):
        content = value.content
        sure = content.known if isinstance(content, Items) else [v for k, v in content.known if k not in content.maybe]
        return {node: None for item in sure for node in _always_in(item)}
    return {value: None} if isinstance(value, Node) else {}


def _feed(m: Machine, value: Value, expr: ast.AST) -> Feed:
    feeds = []
    for option in options(value):
        if isinstance(option, Host) and m.visit.is_outsiders:
            feeds.append(Feed({}, {}, is_open=True))
            continue
        content = option.content if isinstance(option, Container) else Entries()
        keys = [key for key, _ in content.known] if isinstance(content, Entries) else [HOST]
        listed = isinstance(option, Container) or option == NONE
        if not isinstance(content, Entries) or not listed or content.rest or not all(isinstance(k, Node) for k in keys):
            m.block("TFM303", "the keys of this feed are not known", expr)
            continue
        entries = {key: item for key, item in content.known if isinstance(key, Node)}
        sure = {key: item for key, item in entries.items() if key not in content.maybe}
        feeds.append(Feed(sure, {key: item for key, item in entries.items() if key not in sure}))
    merged = feeds[0] if feeds else Feed({}, {})
    for feed in feeds[1:]:
        merged = Feed(*_merged(merged.certain, merged.maybe, feed.certain, feed.maybe), merged.is_open or feed.is_open)
    return merged
