"""A cell that only `dynamic_rnn` runs becomes Keras's recurrent layer."""

import ast

from tfmigrate.analysis.tensorflow.names import catalog
from tfmigrate.transforms.editing.arguments import Arguments, literal
from tfmigrate.transforms.native.stock.files import File, Place, Program, Unfit, holder_of

STOCK = {
    "nn.rnn_cell.BasicLSTMCell": "LSTM",
    "nn.rnn_cell.BasicRNNCell": "SimpleRNN",
    "nn.rnn_cell.GRUCell": "GRU",
    "nn.rnn_cell.LSTMCell": "LSTM",
}
# With 28 inputs and 128 units: the deviation of TF1's first weights, of Keras's kernel and of its recurrent kernel.
SPREADS = {"LSTM": (0.055, 0.061, 0.044), "SimpleRNN": (0.084, 0.113, 0.088), "GRU": (0.074, 0.070, 0.051)}
_AS_IN_KERAS = {"forget_bias": 1.0, "state_is_tuple": True}
_DRIVER = "nn.dynamic_rnn"


def replace(program: Program) -> None:
    for place in program.calls(lambda name: name.removeprefix("tensorflow.") in STOCK):
        try:
            _replace(program, place)
        except Unfit as reason:
            program.kept(place, reason)


def _replace(program: Program, place: Place) -> None:
    if program.has_store or program.saves or program.has_other_floats:
        raise Unfit("the program keeps its weights under TF1's names, or in another type than float32")
    given = Arguments(place.call, catalog.tf1_parameters(place.name))
    others = given.given.keys() - {"num_units", "activation", "name"}
    if not given.complete or any(literal(given.get(other)) != _AS_IN_KERAS.get(other, ()) for other in others):
        raise Unfit("it has settings that Keras's layer lacks")
    holder, stock = holder_of(place.file, place.call), STOCK[place.name]
    runs = [(f, _run(f, node, stock)) for f, node in program.mentions(holder, place.file) if node is not holder]
    if not runs:
        raise Unfit("other code runs it")

    arguments = place.file.plan.arguments(place.call, catalog.tf1_parameters(place.name))
    arguments.drop("name", *others)
    arguments.rename("num_units", "units")
    if "activation" in arguments:
        arguments.pass_by_keyword("activation")
        if literal(arguments.get("activation")) is None:
            arguments.drop("activation")
    if stock == "GRU":
        arguments.add("reset_after", "False")
    arguments.add("return_sequences", "True")
    arguments.add("return_state", "True")
    place.file.plan.respell(place.reference, f"keras.layers.{stock}")
    for file, call in runs:
        _call_layer(file, call, stock)
    old, kernel, recurrent = SPREADS[stock]
    effect = (
        f"It computes the same from other first weights: with 28 inputs and 128 units, their deviation goes from {old} "
        f"to {kernel}, and to {recurrent} in the recurrent kernel, which is orthogonal."
    )
    program.moved(place, f"layers.{stock}", effect + " The biases of the gates start at 0, not 1." * (stock == "GRU"))


def _run(file: File, cell: ast.expr, stock: str) -> ast.Call:
    source = file.source
    call = source.parents[cell]
    call = source.parents[call] if isinstance(call, ast.keyword) else call
    if not isinstance(call, ast.Call) or source.callee(call) != f"tensorflow.{_DRIVER}":
        raise Unfit("it is wrapped, asked for its state, or run by something other than `dynamic_rnn`")
    arguments = Arguments(call, catalog.tf1_parameters(_DRIVER))
    taken = {"cell", "inputs", "dtype", "scope", "swap_memory", "parallel_iterations"}
    taken |= {
        name
        for name, default in (("time_major", False), ("initial_state", None))
        if literal(arguments.get(name)) is default
    }
    if not arguments.complete or arguments.given.keys() - taken:
        raise Unfit("its run has lengths, a first state or time as the first axis")
    match source.parents[call]:
        case ast.Assign(targets=[ast.Tuple(elts=[_, ast.Name() as state])]):
            stores = source.stores(state.id, state)
            reads = (name for name in source.nodes(ast.Name) if name.id == state.id and name not in stores)
            if stock != "LSTM" or not any(source.stores(name.id, name) is stores for name in reads):
                return call
    raise Unfit("its final state is read, and Keras gives that in another form")


def _call_layer(file: File, call: ast.Call, stock: str) -> None:
    arguments = Arguments(call, catalog.tf1_parameters(_DRIVER))
    cell, inputs = arguments.get("cell"), arguments.get("inputs")
    assert cell and inputs
    statement = file.source.statement_of(call)
    assert isinstance(statement, ast.Assign) and isinstance(statement.targets[0], ast.Tuple)
    outputs, state = map(file.code, statement.targets[0].elts)
    # Keras's LSTM gives the two parts of its state one by one.
    star = "*" if stock == "LSTM" else ""
    file.replace_statement(statement, f"{outputs}, {star}{state} = {file.code(cell)}({file.code(inputs)})")
