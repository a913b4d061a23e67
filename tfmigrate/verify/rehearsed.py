"""What a comparison on sample inputs may claim, given the statements that it skipped and the loops that it left."""

from tfmigrate.verify.probe.places import shown
from tfmigrate.verify.probe.recording import Recording
from tfmigrate.verify.result import Difference, counted


def astray(new: Recording, difference: Difference | None, crashed: bool) -> str | None:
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
            return f"the new side did not {what} at {shown(step['stack'])} as the old side did; use --run"
    return None


def notes(old: Recording) -> list[str]:
    samples, found = old["samples"], []
    made = dict.fromkeys(feed["names"][0] for run in old["runs"] for feed in run["feeds"] if feed["token"])
    if made:
        found.append(f"samples were fed for {', '.join(made)}, so the code that prepares these was not checked")
    elif samples:
        found.append("the program supplied its own inputs")
    if skipped := samples.get("skipped"):
        count = counted(len({shown(skip["stack"]) for skip in skipped}), "statement")
        found.append(f"{count} failed and had to be skipped, first {shown(skipped[0]['stack'])}: {skipped[0]['text']}")
    if left := samples.get("left"):
        places = dict.fromkeys(str(shown(loop["stack"])) for loop in left.values())
        found.append(f"loops were left early: {', '.join(places)}")
    if samples.get("unused"):
        found.append(f"--inputs was not used for {', '.join(samples['unused'])}: no input of that name was lacking")
    return found
