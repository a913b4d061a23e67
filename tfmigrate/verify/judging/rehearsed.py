"""What a comparison may claim, given the statements that it skipped and the loops that it left."""

from tfmigrate.verify.probe.records.places import shown
from tfmigrate.verify.probe.records.recording import Recording
from tfmigrate.verify.result import Difference, counted


def astray(new: Recording, difference: Difference | None, crashed: bool, on_samples: bool) -> str | None:
    """Why a difference or a crash may be the work of the rehearsal, and not of the migration."""
    if crashed and new["error"]["from_samples"]:
        where = f" at {shown(new['error']['stack'])}" if new["error"]["stack"] else ""
        return f"the new side cannot take the samples{where} ({new['error']['text']}); use --run"
    for step in new["samples"].get("unfollowed", ()):
        # A difference up to that step stands. One without a step is about the variables themselves.
        after = new["reached"] >= step["step"] if crashed else difference and (difference.step or 0) > step["step"]
        extra_output = difference and difference.step is None and difference.old is None
        if after or extra_output:
            what = "leave the loop" if "turns" in step else "skip the statement"
            cure = "use --run" if "turns" not in step or on_samples else "raise --steps, so that it is not left"
            return f"the new side did not {what} at {shown(step['stack'])} as the old side did; {cure}"
    return None


def other_length(new: Recording) -> Difference | None:
    """Leaving a loop must not hide how long it is."""
    for loop in new["samples"].get("other_lengths", ()):
        what = f"a loop had {counted(loop['length'], 'turn')} and has {loop['new_length']}"
        return Difference(loop["step"], what, shown(loop["stack"]), shown(loop["new_stack"]))
    return None


def notes(old: Recording, on_samples: bool) -> list[str]:
    samples, found = old["samples"], []
    made = dict.fromkeys(feed["names"][0] for run in old["runs"] for feed in run["feeds"] if feed["token"])
    if made:
        found.append(f"samples were fed for {', '.join(made)}, so the code that prepares these was not checked")
    elif on_samples:
        found.append("the program supplied its own inputs")
    if skipped := samples.get("skipped"):
        count = counted(len({shown(skip["stack"]) for skip in skipped}), "statement")
        found.append(f"{count} failed and had to be skipped, first {shown(skipped[0]['stack'])}: {skipped[0]['text']}")
    if left := samples.get("left"):
        places = dict.fromkeys(str(shown(loop["stack"])) for loop in left.values())
        found.append(f"loops were left early: {', '.join(places)}")
    if broke := old["broke"]:
        found.append(
            f"with its loops left early, the old side went no further than {shown(broke['stack'])}: {broke['text']}"
        )
    if samples.get("unused"):
        found.append(f"--inputs was not used for {', '.join(samples['unused'])}: no input of that name was lacking")
    return found
