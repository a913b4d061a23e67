"""Has its own numbers with operators, turns boards in a loop, and reads a table with a dataset."""
import tensorflow as tf
from tf_support import weight_store  # noqa: F401 (importing it switches the store on)

from tf_support import calls, iterators


class Money:
    def __init__(self, cents):
        self.cents = cents

    def __add__(self, other):
        return Money(self.cents + other.cents)

    def __rmul__(self, times):
        return Money(self.cents * times)


def turned(board, how):
    if how == 0:
        return board[::-1]
    if how == 1:
        return [cell for row in zip(*[board[2:4], board[0:2]]) for cell in row]
    if how == 2:
        return board[2:4] + board[0:2]
    flipped = board[::-1]
    return flipped[2:4] + flipped[0:2]


board = [float(cell) for cell in "1234"]
for how in range(6):
    board = turned(board, how % 4)
price = Money(30) + 2 * Money(45)
with open("rows.csv", "w") as file:
    file.write("1.5,2\n2.5,3\n")

rows = iterators.make_one_shot_iterator(tf.data.experimental.CsvDataset("rows.csv", [tf.float32, tf.float32]))
x_spec = tf.TensorSpec([4], tf.float32)


@calls.step(x_spec)
def total(x):
    first, second = rows.get_next()
    return tf.reduce_sum(x * [1.0, 0.5, 0.25, 0.125]) * first + second * price.cents


for _ in range(2):
    print(total(board).numpy())
