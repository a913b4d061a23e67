from absl import flags
from absl import app

from tf_support import lazy_flags

flags.DEFINE_integer(name="count", default=1, help="How many.")
flags.DEFINE_boolean("loud", False, "Whether to shout.")
FLAGS = lazy_flags.FLAGS
DOUBLE = 2 * FLAGS.count
FLAGS.loud = True


def main(_):
    print(DOUBLE, FLAGS.loud, "count" in FLAGS, FLAGS.flag_values_dict()["count"])


app.run(main=main, flags_parser=lambda argv: flags.FLAGS(argv, known_only=True))
