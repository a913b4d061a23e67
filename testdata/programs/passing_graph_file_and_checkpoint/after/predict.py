import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()

# tfmigrate: not native: `tf.GraphDef` has no native rewrite
graph_def = tf.GraphDef()
with open("model.pb", "rb") as file:
    graph_def.ParseFromString(file.read())
tf.import_graph_def(graph_def, name="")
with tf.Session() as sess:
    sess.run("save/restore_all", {"save/Const:0": "./model"})
    print(sess.run("MatMul:0", {"Placeholder:0": [[2.0, 1.0]]}))
