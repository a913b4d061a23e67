from absl import app, flags

flags.DEFINE_integer("count", 1, "How many.")
flags.DEFINE_string("unit", "m", "Of what.")
FLAGS = flags.FLAGS


def main(argv):
    print(FLAGS.count, FLAGS.unit, argv[1:])
    return 4


if __name__ == "__main__":
    app.run(argv=["main.py", "--unit=km", "--unknown=1", "rest"], main=main, flags_parser=lambda argv: flags.FLAGS(argv, known_only=True))
