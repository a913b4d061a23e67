"""Prints every public name of the installed TensorFlow, with its signature, as JSON. Runs on Python 3.7 and later."""

import enum
import importlib
import inspect
import json
import pathlib
import sys
import types

import numpy
import tensorflow as tf
from tensorflow.python.framework import dtypes, op_def_registry, ops
from tensorflow.python.util import tf_decorator

# Described as one name each: they are another project's API, or a second spelling of the whole.
OPAQUE = {"contrib", "keras", "flags", "app.flags", "raw_ops", "compat.v1", "compat.v2", "experimental.numpy"}
# Importable from the package, but not part of its API.
PRIVATE = {"python", "core", "compiler", "tools", "examples", "pywrap_tensorflow", "dtensor", "security"}
FUTURES = {"absolute_import", "division", "print_function"}
KERNEL_FAMILIES = "array image linalg math nn sparse string"
INTERNAL_MODULES = """
    framework.constant_op framework.dtypes framework.errors framework.errors_impl framework.graph_util framework.ops
    framework.random_seed framework.sparse_tensor framework.tensor_shape framework.tensor_spec framework.tensor_util
    client.session layers.base layers.convolutional layers.core layers.layers layers.normalization layers.pooling
    lib.io.file_io lib.io.tf_record data.ops.dataset_ops
    ops.array_ops ops.candidate_sampling_ops ops.check_ops ops.clip_ops ops.control_flow_ops ops.ctc_ops
    ops.custom_gradient ops.data_flow_ops ops.embedding_ops ops.functional_ops ops.gen_array_ops ops.gen_math_ops
    ops.gen_nn_ops ops.gradients ops.gradients_impl ops.image_ops ops.image_ops_impl ops.init_ops ops.io_ops
    ops.linalg_ops ops.logging_ops ops.lookup_ops ops.losses.losses ops.map_fn ops.math_ops ops.metrics ops.nn
    ops.nn_impl ops.nn_ops ops.parsing_ops ops.random_ops ops.rnn ops.rnn_cell ops.rnn_cell_impl ops.script_ops
    ops.sparse_ops ops.special_math_ops ops.state_ops ops.string_ops ops.template ops.tensor_array_ops
    ops.variable_scope ops.variables platform.app platform.gfile platform.test platform.tf_logging summary.summary
    training.adam training.checkpoint_utils training.gradient_descent training.moving_averages training.optimizer
    data.experimental data.ops.iterator_ops data.ops.readers eager.backprop eager.context eager.def_function
    feature_column.feature_column framework.importer framework.indexed_slices framework.graph_io
    framework.graph_util_impl lib.io.python_io ops.confusion_matrix ops.distributions.bernoulli
    ops.distributions.categorical
    ops.distributions.normal ops.gen_image_ops ops.gen_state_ops ops.losses.losses_impl ops.metrics_impl ops.numerics
    ops.partitioned_variables ops.sort_ops ops.standard_ops platform.googletest saved_model.builder saved_model.loader
    saved_model.signature_constants saved_model.signature_def_utils saved_model.tag_constants saved_model.utils
    summary.summary_iterator summary.writer.writer training.adadelta training.adagrad training.basic_session_run_hooks
    training.checkpoint_management training.coordinator training.ftrl training.input training.learning_rate_decay
    training.momentum training.monitored_session training.queue_runner training.rmsprop training.session_run_hook
    training.saver training.training training.training_util util.compat util.nest
"""


def public_objects(module, prefix=""):
    for member in sorted(set(dir(module))):
        name = prefix + member
        if member.startswith("_") and member != "__version__" or name in PRIVATE or member in FUTURES:
            continue
        if name in OPAQUE:
            yield name, tf
            continue
        try:
            value = getattr(module, member)
        except ImportError:  # TF 1.15 lists optional packages
            continue
        if not isinstance(value, types.ModuleType):
            yield name, value
        elif value.__name__.startswith(("tensorflow", "tensorboard")) and name.count(".") < 4:
            yield name, value
            yield from public_objects(value, name + ".")


def parameter(p):
    if p.kind in (p.VAR_POSITIONAL, p.VAR_KEYWORD):
        return "*" if p.kind == p.VAR_POSITIONAL else "**"
    if p.default is p.empty:
        return p.name
    plain = isinstance(p.default, (bool, int, float, str, tuple, type(None), tf.DType))
    return "{}={}".format(p.name, repr(p.default) if plain else getattr(p.default, "__name__", "..."))


def signature(value):
    if not callable(value) or isinstance(value, enum.EnumMeta):
        return None
    target = tf_decorator.unwrap(value.__init__ if inspect.isclass(value) else value)[1]
    try:
        parameters = [parameter(p) for p in inspect.signature(target).parameters.values()]
    except (TypeError, ValueError):
        return None
    return parameters[1:] if inspect.isclass(value) else parameters


def describe(root):
    """`id` is shared by the names of one object. Plain values have none: equal numbers are not the same name."""
    described = {}
    for name, value in public_objects(root):
        if isinstance(value, types.ModuleType):
            described[name] = {"module": True}
        elif callable(value) or isinstance(value, tf.DType):
            described[name] = {"id": id(value), "signature": signature(value)}
        else:
            described[name] = {"value": repr(value) if isinstance(value, (int, str)) else None}
    return described


def internal_names():
    names = {}
    for path in INTERNAL_MODULES.split():
        try:
            module = importlib.import_module("tensorflow.python." + path)
        except ImportError:  # removed since TF 1.15
            continue
        names.update({f"python.{path}.{name}": id(value) for name, value in vars(module).items()})
    return names


def internal_modules():
    package = pathlib.Path(dtypes.__file__).parents[1]
    paths = (path.relative_to(package.parent).with_suffix("") for path in package.rglob("*.py"))
    return sorted({".".join(part for part in path.parts if part != "__init__") for path in paths})


def kernels():
    """The generated functions of stateless ops that return one tensor."""
    registered = op_def_registry.get_registered_ops().get if tf.__version__.startswith("1.") else op_def_registry.get
    found = {}
    for family in KERNEL_FAMILIES.split():
        module = importlib.import_module(f"tensorflow.python.ops.gen_{family}_ops")
        functions = {key.replace("_", ""): key for key in dir(module) if key.islower()}
        for name in set(dir(module)) & set(dir(tf.raw_ops)):
            own_name = functions.get(name.lower().replace("_", ""))
            op = registered(name) if own_name and not name.startswith("_") else None
            if not op or op.is_stateful or len(op.output_arg) != 1:
                continue
            result = op.output_arg[0]
            if not (result.is_ref or result.number_attr or result.type_list_attr):
                found[own_name.lstrip("_")] = [name, *inspect.signature(getattr(module, own_name)).parameters]
    return found


def main():
    api = {"version": tf.__version__, "public": describe(tf), "internal": internal_names()}
    api["internal_modules"] = internal_modules()
    api["numpy"] = [name for name in dir(numpy) if not name.startswith("_") and name not in FUTURES]
    api["kernels"] = kernels()
    api["ops"] = dir(tf.raw_ops)
    api["gradients"] = sorted(ops._gradient_registry.list())
    if not tf.__version__.startswith("1."):
        api["compat"] = describe(tf.compat.v1)
    json.dump(api, sys.stdout)


if __name__ == "__main__":
    main()
