"""Works out, from a whole run of the new side, how its variables and draws should have been matched."""

from typing import Any

from tfmigrate.verify.probe.records import pairing
from tfmigrate.verify.probe.records.recording import Recording


def plan(old: Recording, new: Recording, record: dict[str, Any], by_use: bool) -> dict[str, Any]:
    pairs = pairing.pairs(old["variables"], new["variables"], record["variables"], by_use)
    draws: dict[str, int] = {}
    for index, partner in sorted(pairs.items()):
        free = list(new["variables"][index]["draws"])
        for wanted in reversed(old["variables"][partner]["draws"]):
            fitting = [draw for draw in free if (draw["kind"], draw["size"]) == (wanted["kind"], wanted["size"])]
            if fitting:
                free.remove(fitting[-1])
                draws.setdefault(fitting[-1]["name"], wanted["key"])
    return {
        "known": len(new["variables"]),
        "pairs": {str(index): partner for index, partner in pairs.items()},
        "draws": draws,
        "ranks": new["ranks"],
    }


def pairs_were_followed(plan: dict[str, Any], new: Recording) -> bool:
    weights = ((index, variable) for index, variable in enumerate(new["variables"]) if variable["role"] == "weight")
    return all(variable["old"] == plan["pairs"].get(str(index)) for index, variable in weights)


def starts_were_followed(plan: dict[str, Any], new: Recording) -> bool:
    draws = (draw for variable in new["variables"] for draw in variable["draws"])
    return all(draw["fault"] or plan["draws"].get(draw["name"], draw["key"]) == draw["key"] for draw in draws)
