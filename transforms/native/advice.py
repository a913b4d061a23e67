"""What to do about each kind of thing that keeps a graph from being native, where its cause brings no advice."""

ADVICE = {
    "TFM300": "This is a fault in tfmigrate. Please report it, with the program if you can.",
    "TFM301": "Keep graph values in plain names, attributes, lists or dictionaries.",
    "TFM302": "Name the tensors that each run fetches in the call itself.",
    "TFM303": "Feed placeholders only, each under its own name.",
    "TFM304": "Build the whole graph before the code that runs it, in one function or class.",
    "TFM305": "Feed it, or split the statements so that each uses only the placeholders that it needs.",
    "TFM306": "Make it a statement of its own, in the code that makes the placeholders.",
    "TFM307": "Compute the value before the graph is built, and pass it in.",
    "TFM308": "Replace this use by hand.",
    "TFM309": "Migrate the entry points one at a time with `--exclude`, or simplify the code that builds the graph.",
    "TFM311": "Delete it, or move it out of the code that computes tensors.",
    "TFM314": "Call `tf.set_random_seed` once, before the graph is built.",
}
