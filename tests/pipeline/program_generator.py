"""Writes valid, deterministic TF1 programs from a seed.

They mix ways to make and share weights, to hold the graph, to optimize and to run, with Python that must not
run twice or late. They avoid TF1's own races: a run that trains fetches only what its gradients have already needed.
"""

import random
import textwrap

INPUTS, OUTPUTS = 3, 2

HELPERS = {
    "affine": """
def affine(inputs, n_in, n_out):
    w = tf.Variable(tf.truncated_normal([n_in, n_out], stddev=0.6))
    b = tf.Variable(tf.zeros([n_out]))
    return tf.matmul(inputs, w) + b
""",
    "scoped": """
def scoped(inputs, size, name, reuse=None):
    with tf.variable_scope(name, reuse=reuse):
        w = tf.get_variable("w", [inputs.get_shape().as_list()[-1], size])
        b = tf.get_variable("b", [size], initializer=tf.constant_initializer(0.1))
        return tf.matmul(inputs, w) + b
""",
    "counted": """
COUNT = [0]


def counted(inputs, n_in, n_out):
    COUNT[0] += 1
    w = tf.get_variable("counted_%d" % COUNT[0], [n_in, n_out])
    return tf.matmul(inputs, w) / COUNT[0]
""",
    "numbered": """
NUMBERS = {}


def next_number(kind):
    NUMBERS[kind] = NUMBERS.get(kind, 0) + 1
    return NUMBERS[kind]


def numbered(inputs, size):
    number = next_number("gain")
    print("gain", number, inputs.get_shape().as_list()[1:])
    gain = tf.get_variable("gain_%d" % number, initializer=np.random.rand(size).astype("float32"))
    return inputs * gain + 0.1 * number
""",
    "damped": """
def by_turn(function):
    turns = []

    def wrapper(inputs):
        turns.append(1)
        return function(inputs) / len(turns)

    return wrapper


@by_turn
def damped(inputs):
    return inputs + 0.1
""",
    "Block": """
class Block(object):
    def __init__(self, n_in, n_out, gain=1.0):
        self.gain = gain
        self.w = tf.Variable(tf.random_uniform([n_in, n_out], -0.7, 0.7), name="block")

    def __call__(self, inputs):
        return self.gain * tf.matmul(inputs, self.w)
""",
}
EPOCH = """
def epoch(session, loss, feed, op=None):
    fetches = {"loss": loss}
    if op is not None:
        fetches["op"] = op
    return session.run(fetches, feed)["loss"]
"""
OPTIMIZERS = (
    "GradientDescentOptimizer({})",
    "MomentumOptimizer({}, 0.8)",
    "MomentumOptimizer({}, 0.6, use_nesterov=True)",
    "AdamOptimizer({}, epsilon=1e-4)",
    "RMSPropOptimizer({})",
    "RMSPropOptimizer({}, decay=0.8, momentum=0.5)",
    "AdagradOptimizer({})",
)


def indented(lines, levels=1):
    return [textwrap.indent(line, "    " * levels) for line in lines]


class Graph:
    """The statements that build a model. `@name` marks a tensor that the code which runs it may use."""

    def __init__(self, chance):
        self.chance = chance
        self.lines, self.exported, self.train_ops = [], ["x", "y", "out", "loss"], []
        # Values for further placeholders, while training and otherwise. None leaves one unfed.
        self.feeds = {}
        self.readable, self.effects = ["loss", "out"], []
        self.add(f"@x = tf.placeholder(tf.float32, [None, {INPUTS}])")
        self.add(f"@y = tf.placeholder(tf.float32, [None, {OUTPUTS}])", "h = @x")
        self.network()
        self.objective()
        # What a second instance, which only validates, builds and is fed.
        self.forward, self.forward_feeds = len(self.lines), dict(self.feeds)
        for number in range(chance.choice([1, 1, 2])):
            self.optimizer(number)
        self.extra_state()

    def add(self, *lines):
        self.lines += lines

    def export(self, name, *lists):
        for names in (self.exported, *lists):
            names.append(name)

    def network(self):
        width = INPUTS
        for number in range(self.chance.randint(1, 3)):
            size = self.chance.randint(2, 6)
            lines = self.layer(number, width, size) + self.after_layer(number, size)
            if self.chance.random() < 0.25:
                kind = self.chance.choice(["variable_scope", "name_scope"])
                lines = [f'with tf.{kind}("part_{number}"):', *indented(lines)]
            self.add(*lines)
            width = size
        self.add('with tf.variable_scope("head"):', *indented(self.layer(9, width, OUTPUTS)), "@out = h")

    def layer(self, n, width, size):
        shape = f"[{width}, {size}]"
        return self.chance.choice(
            [
                [f"w{n} = tf.Variable(tf.random_normal({shape}, stddev=0.5))", f"h = tf.matmul(h, w{n})"],
                [f'w{n} = tf.get_variable("w{n}", {shape})', f"h = tf.matmul(h, w{n}) * scale"],
                [
                    f"w{n} = tf.Variable(np.random.randn({width}, {size}) / 2, dtype=tf.float32)",
                    f"h = tf.matmul(h, w{n})",
                ],
                [f"h = affine(h, {width}, {size})"],
                [f'h = scoped(h, {size}, "layer_{n}")'],
                [f'h = scoped(h, {size}, "twin_{n}") - 0.5 * scoped(h * h, {size}, "twin_{n}", reuse=True)'],
                [f"h = tf.layers.dense(h, {size})"],
                [f'h = tf.layers.dense(h, {size}, use_bias=config["bias"], name="dense_{n}x")'],
                [f"h = counted(h, {width}, {size})"],
                [f"block{n} = Block({width}, {size}, scale)", f"h = block{n}(h) + block{n}(tf.sin(h))"],
                ['if config["bias"]:', f"    h = affine(h, {width}, {size})", "else:"]
                + [f"    h = tf.layers.dense(h, {size}, use_bias=False)"],
            ]
        )

    def after_layer(self, n, size):
        lines = [f"h = {self.chance.choice(['tf.tanh', 'tf.nn.softsign', 'tf.sin'])}(h)"]
        kind = self.chance.randrange(24)
        if kind == 0:
            lines += ['for i in range(config["depth"]):', f"    h = tf.tanh(affine(h, {size}, {size})) / (i + 1)"]
        elif kind == 1:
            lines += ["for i in range(2):", f'    h = tf.tanh(scoped(h, {size}, "tied_{n}", tf.AUTO_REUSE))']
        elif kind == 2:
            lines += ["for i in range(2):", f'    h += tf.tanh(scoped(h, {size}, "step_{n}_%d" % i))']
        elif kind == 3:
            lines += [f"h = h + 0.1 * np.random.rand({size})"]
        elif kind == 4:
            lines += ["shifts = [lambda t, k=k: t + 0.1 * k for k in range(2)]", "h = shifts[0](h) * shifts[1](h)"]
        elif kind == 5 and "keep" not in self.feeds:
            default = self.chance.random() < 0.5
            self.add(f"@keep = tf.placeholder{'_with_default(1.0, [])' if default else '(tf.float32)'}")
            self.export("keep")
            self.feeds["keep"] = "0.75", None if default else "1.0"
            lines += ["h = tf.nn.dropout(h, @keep)"]
        elif kind == 6 and "training" not in self.feeds:
            self.add("@training = tf.placeholder(tf.bool, [])")
            self.export("training")
            self.feeds["training"] = "True", "False"
            lines += ["h = tf.layers.batch_normalization(h, momentum=0.5, epsilon=0.1, training=@training)"]
        elif kind == 7:
            gains = self.chance.choice(["zip([0.9, 1.2], [0.1, 0])", "list(zip([0.9, 1.2], [0.1, 0]))"])
            lines += [f"gains{n} = {gains}", f"for gain, shift in gains{n}:", "    h = h * gain + shift"]
        elif kind == 8:
            lines += ["h = damped(h)"]
        elif kind == 9:
            change = self.chance.choice(["{0} *= 3", "{0}[0] = 1", "np.negative({0}, out={0})", "{0}.fill(0.5)"])
            lines += [f"offset{n} = np.full({size}, 0.1)", f"h = h + offset{n}", change.format(f"offset{n}")]
        elif kind == 10:
            lines += [f"h = numbered(h, {size})"]
        elif kind == 11:
            lines += [
                self.chance.choice(['print("width", h.get_shape().as_list()[1])', "print(np.random.randint(99))"])
            ]
        return lines

    def objective(self):
        losses = [
            "tf.reduce_mean(tf.square(@out - @y))",
            "tf.reduce_sum(tf.square(@out - @y)) / batch_size",
            "tf.losses.mean_squared_error(@y, @out)",
            "tf.reduce_mean(tf.nn.softmax_cross_entropy_with_logits(labels=tf.nn.softmax(@y), logits=@out))",
        ]
        self.add(f"@loss = {self.chance.choice(losses)}")

    def rate(self, n):
        """The learning rate, and the arguments that it needs in the call that applies gradients."""
        kind = self.chance.randrange(6)
        if kind == 0 and "rate" not in self.feeds:
            self.add("@rate = tf.placeholder(tf.float32, [])")
            self.export("rate")
            self.feeds["rate"] = "0.05 / (i + 1)", None
            return "@rate", ""
        if kind == 1:
            self.add(f"@step{n} = tf.Variable(0, trainable=False)")
            self.export(f"step{n}", self.readable)
            counts = self.chance.random() < 0.8
            return f"tf.train.exponential_decay(0.05, @step{n}, 2, 0.5)", f", global_step=@step{n}" if counts else ""
        return self.chance.choice(["0.03", "0.04 * scale", 'config["rate"]']), ""

    def optimizer(self, n):
        rate, counting = self.rate(n)
        shared = n and self.chance.random() < 0.3
        if not shared:
            self.add(f"optimizer = tf.train.{self.chance.choice(OPTIMIZERS).format(rate)}")
        subset = self.chance.choice(
            [
                *["", "", ""],
                ', var_list=tf.trainable_variables("head")',
                ', var_list=[v for v in tf.trainable_variables() if "head" not in v.name]',
                ", var_list=tf.trainable_variables()[:1]",
            ]
        )
        target = self.chance.choice(["@loss", "@loss", "0.5 * @loss"])
        lines = [f"@train{n} = optimizer.minimize({target}{subset}{counting})"]
        if self.chance.random() < 0.25:
            lines = [
                f"pairs = optimizer.compute_gradients({target}{subset})",
                "pairs = [(tf.clip_by_norm(g, 0.5), v) for g, v in pairs]",
                f"@train{n} = optimizer.apply_gradients(pairs{counting})",
            ]
        if "training" in self.feeds and self.chance.random() < 0.7:
            lines = ["with tf.control_dependencies(tf.get_collection(tf.GraphKeys.UPDATE_OPS)):", *indented(lines)]
        self.add(*lines)
        self.export(f"train{n}", self.train_ops)

    def extra_state(self):
        if self.chance.random() < 0.3:
            self.add("@total = tf.Variable(0.0, trainable=False)", "@gather = tf.assign_add(@total, @loss)")
            self.export("total", self.readable)
            self.export("gather", self.effects)
        if self.chance.random() < 0.2:
            self.add("@shrink = [v.assign(0.9 * v) for v in tf.trainable_variables()]")
            self.export("shrink", self.effects)
        if self.chance.random() < 0.2:
            self.add("@slope = tf.gradients(@loss, @x)[0]")
            self.export("slope", self.readable)
        if self.chance.random() < 0.3:
            self.add("@size = tf.add_n([tf.nn.l2_loss(v) for v in tf.trainable_variables()])")
            self.export("size", self.readable)


class Driver:
    """The statements that run a graph."""

    def __init__(self, chance, graph):
        self.chance, self.graph = chance, graph

    def feed(self, training):
        pairs = ["@x: inputs", "@y: targets"]
        pairs += [f"@{name}: {value}" for name, both in self.graph.feeds.items() if (value := both[not training])]
        return "{" + ", ".join(pairs) + "}"

    def training(self, op):
        feed = self.feed(training=True)
        return self.chance.choice(
            [
                [f"sess.run(@{op}, feed_dict={feed})"],
                [f"@{op}.run({feed}, session=sess)"],
                [f"_, value = sess.run([@{op}, @loss], {feed})", "show(value)"],
                [f"feed = {feed}", f"show(*sess.run((@loss, @out, @{op}), feed)[:2])"],
                [f'show(sess.run({{"update": @{op}, "loss": @loss}}, {feed})["loss"])'],
                [
                    "fetches = [@loss]",
                    "if i != 1:",
                    f"    fetches.append(@{op})",
                    f"show(sess.run(fetches, {feed})[0])",
                ],
                [f"show(execute(sess, [@loss, @{op}], {feed})[0])"],
                ["for _ in range(2):", f"    sess.run([@{op}], {feed})"],
                [f"show(epoch(sess, @loss, {feed}, @{op}))", f"show(epoch(sess, @loss, {feed}))"],
            ]
        )

    def reading(self):
        feed, (first, second) = self.feed(training=False), self.chance.sample(self.graph.readable, 2)
        return self.chance.choice(
            [
                [f"show(sess.run(@{first}, {feed}))"],
                [f"show(*sess.run([@{first}, @{second}], feed_dict={feed}))"],
                [f"show(sess.run(@{first} if i % 2 else @{second}, {feed}))"],
                [f"show(@out.eval({feed}, sess))"],
                [f"for fetch in (@{first}, @{second}):", f"    show(sess.run(fetch, {feed}))"],
                [f"show(sess.run(tf.reduce_max(@out) * scale, {feed}))"],
            ]
        )

    def lines(self):
        rebindings = ["scale = 3.0", "batch_size = 7", 'config["depth"] = 3', 'config["bias"] = not config["bias"]']
        before = [line for line in [*rebindings, 'config["rate"] = 0.5'] if self.chance.random() < 0.15]
        runs = [self.training(op) for op in self.graph.train_ops]
        runs += [self.reading() for _ in range(self.chance.randint(0, 2))]
        runs += [[f"sess.run(@{effect}, {self.feed(training=False)})"] for effect in self.graph.effects]
        if self.chance.random() < 0.1:
            runs.append(["if i == 1:", "    sess.run(tf.global_variables_initializer())"])
        self.chance.shuffle(runs)
        body = [
            "sess.run(tf.global_variables_initializer())",
            "for i in range(3):",
            f"    inputs = np.random.randn(batch_size + i, {INPUTS})",
            f"    targets = np.sin(inputs[:, :{OUTPUTS}])",
            *indented(line for run in runs for line in run),
            f"show(*sess.run([{', '.join(f'@{name}' for name in self.graph.readable)}], {self.feed(training=False)}))",
        ]
        if self.chance.random() < 0.5:
            return [*before, "with tf.Session() as sess:", *indented(body)]
        return [*before, "sess = tf.Session()", *body]


def _spelled(lines, graph, pattern):
    text = "\n".join(lines)
    for name in sorted(graph.exported, key=len, reverse=True):
        text = text.replace(f"@{name}", pattern.format(name))
    return text.split("\n")


def _held(chance, graph):
    """The builder's definition if it has one, the statements that build, and how to spell a tensor afterwards."""
    arguments, names = "config, scale, batch_size", graph.exported
    plain = _spelled(graph.lines, graph, "{}")
    function = [f"def build({arguments}):", *indented(plain)]
    kind = chance.choice(["inline", "inline", "class", "class", "dict", "tuple", "twins"])
    body = indented(_spelled(graph.lines, graph, "self.{}"), 2)
    if kind == "twins":
        body[graph.forward : graph.forward] = indented(["if not trains:", "    return"], 2)
        definition = ["class Model(object):", f"    def __init__(self, {arguments}, trains):", *body]
        building = [
            f"model = Model({arguments}, True)",
            *chance.choice([[], ["batch_size = 1"], ['config["depth"] = 0']]),
            "with tf.variable_scope(tf.get_variable_scope(), reuse=tf.AUTO_REUSE):",
            f"    valid = Model({arguments}, False)",
        ]
        return definition, building, "model.{}"
    if kind == "class":
        definition = ["class Model(object):", f"    def __init__(self, {arguments}):", *body]
        return definition, [f"model = Model({arguments})"], "model.{}"
    if kind == "dict":
        result = f"    return dict({', '.join(f'{name}={name}' for name in names)})"
        return [*function, result], [f"model = build({arguments})"], 'model["{}"]'
    if kind == "tuple":
        return [*function, f"    return {', '.join(names)}"], [f"{', '.join(names)} = build({arguments})"], "{}"
    return [], plain, "{}"


def generate(seed):
    """The files of a program that starts with `main.py`."""
    chance = random.Random(seed)
    graph = Graph(chance)
    definition, building, spelling = _held(chance, graph)
    settings = f'{{"bias": {chance.random() < 0.5}, "depth": {chance.randint(1, 2)}, "rate": 0.02}}'
    script = [f"np.random.seed({seed})", f"config = {settings}", "scale = 0.8", "batch_size = 4"]
    script += [f"tf.set_random_seed({seed})"] * (chance.random() < 0.3) + building
    script += _spelled(Driver(chance, graph).lines(), graph, spelling)
    if "valid" in "".join(building):
        fed = {"x": "inputs", "y": "targets", **{name: both[1] for name, both in graph.forward_feeds.items()}}
        feed = ", ".join(f"valid.{name}: {value}" for name, value in fed.items() if value)
        script += indented([f"show(sess.run(valid.loss, {{{feed}}}))"], script[-1].startswith(" "))
    if chance.random() < 0.5:
        script = ["def main():", *indented(script), "", "", 'if __name__ == "__main__":', "    main()"]

    imports = "import numpy as np\nimport tensorflow as tf"
    model = [text.strip() for name, text in HELPERS.items() if any(f"{name}(" in line for line in graph.lines)]
    model += ["\n".join(definition)] if definition else []
    main = ['def show(*values):\n    print(*["%.5f" % np.sum(value) for value in values])', "\n".join(script)]
    if "execute(" in main[-1]:
        main.insert(0, "def execute(session, fetches, feed):\n    return session.run(fetches, feed_dict=feed)")
    if "epoch(" in main[-1]:
        main.insert(0, EPOCH.strip())
    files = {"main.py": [imports, *model, *main]}
    if definition and chance.random() < 0.4:
        builder = "Model" if spelling == "model.{}" else "build"
        files = {"network.py": [imports, *model], "main.py": [f"{imports}\n\nfrom network import {builder}", *main]}
    return {path: "\n\n\n".join(parts) + "\n" for path, parts in files.items()}


def write(seed, folder):
    folder.mkdir(parents=True)
    for path, text in generate(seed).items():
        (folder / path).write_text(text)
    return folder
