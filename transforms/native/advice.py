"""What to do about each thing that keeps a graph from being native."""

ADVICE = {
    "TFM300": "This is a fault in tfmigrate. Please report it, with the program if you can.",
    "TFM301": "Keep graph values in plain names, attributes, lists or dictionaries, and migrate again.",
    "TFM302": "Name the tensors that each run fetches in the call itself, and migrate again.",
    "TFM303": "Feed placeholders only, each under its own name, and migrate again.",
    "TFM304": "Build the whole graph before the code that runs it, in one function or class, and migrate again.",
    "TFM305": "Split the statement so that each part uses only the placeholders that it needs, and migrate again.",
    "TFM306": "Make the update a statement of its own that a run fetches, and migrate again.",
    "TFM307": "Compute the value before the graph is built and pass it in, and migrate again.",
    "TFM308": "Replace this use by hand, or keep the program on `compat.v1`.",
    "TFM309": "Migrate the entry points one at a time with `--exclude`, or simplify the code that builds the graph.",
    "TFM311": "Delete it, or move it out of the code that computes tensors.",
}
