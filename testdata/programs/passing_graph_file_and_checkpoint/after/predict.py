import tensorflow as tf

from tf_support import trace

with trace.recording():
    graph_def = tf.compat.v1.GraphDef()
    with open("model.pb", "rb") as file:
        graph_def.ParseFromString(file.read())
    tf.import_graph_def(graph_def, name="")
with trace.Weights():
    save_restore_all_step = trace.function(["save/Const:0"], "save/restore_all")
    save_restore_all_step("./model")
    MatMul_step = trace.function(["Placeholder:0"], "MatMul:0")
    print(MatMul_step.numpy([[2.0, 1.0]]))
