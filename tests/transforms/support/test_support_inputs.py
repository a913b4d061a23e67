"""Iterators and queue pipelines give the batches that real TF 1.15 gave, and end where it ended."""

import pytest
import support_inputs
import tensorflow as tf
from support_harness import read_json, v1

from tfmigrate.transforms.support.state.updates import apply_updates

RECORDED = read_json("inputs")


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    support_inputs.write_files()
    tf.random.set_seed(support_inputs.SEED)
    yield
    tf.random.set_seed(None)


@pytest.mark.parametrize("name", RECORDED)
def test_steps_that_are_traced_apart_share_one_position(store, name):
    build = store.repeatable(support_inputs.PIPELINES[name])
    steps = [tf.function(build, autograph=False), tf.function(lambda: build(), autograph=False)]
    turns = iter([0, 0, 1, 0, 1])
    assert support_inputs.until_the_end(lambda: steps[next(turns)]()) == RECORDED[name]


def test_shuffled_batches_hold_each_example_once_for_each_epoch(store):
    @tf.function(autograph=False)
    def step():
        return v1.train.shuffle_batch([v1.train.range_input_producer(20, 2, False).dequeue()], 8, 10, 5, seed=1)

    seen = [int(number) for _ in range(5) for number in step()]
    assert seen[:20] != list(range(20)) and sorted(seen) == sorted([*range(20)] * 2)
    with pytest.raises(tf.errors.OutOfRangeError):
        step()


def test_an_iterator_starts_again_on_a_dataset_that_is_made_from_an_input(store):
    iterator = v1.data.Iterator.from_structure({"x": (tf.int32,)}, {"x": ([None],)})

    @tf.function(autograph=False)
    def start(values):
        apply_updates(iterator.make_initializer(tf.data.Dataset.from_tensor_slices({"x": (values,)}).batch(2)))

    for values, expected in (([1, 2, 3], ["[[1, 2]]", "[[3]]", "end"]), ([7], ["[[7]]", "end"])):
        start(tf.constant(values))
        assert support_inputs.until_the_end(tf.function(iterator.get_next, autograph=False)) == expected


def test_an_initializable_iterator_gives_nothing_before_its_start(store):
    iterator = v1.data.make_initializable_iterator(tf.data.Dataset.range(1))
    with pytest.raises(tf.errors.FailedPreconditionError):
        iterator.get_next()
    apply_updates(iterator.initializer)
    assert support_inputs.until_the_end(iterator.get_next) == ["[0]", "end"]
