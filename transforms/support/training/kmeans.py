"""k-means over whole data or mini-batches, with its centers in the weight store."""

from typing import Any

import tensorflow as tf

from ..state.updates import Update
from ..state.variables import reject
from ..state.weight_store import store

SQUARED_EUCLIDEAN_DISTANCE = "squared_euclidean"
COSINE_DISTANCE = "cosine"
RANDOM_INIT = "random"
KMEANS_PLUS_PLUS_INIT = "kmeans_plus_plus"


class KMeans:
    def __init__(
        self,
        inputs: Any,
        num_clusters: Any,
        initial_clusters: Any = RANDOM_INIT,
        distance_metric: str = SQUARED_EUCLIDEAN_DISTANCE,
        use_mini_batch: bool = False,
        mini_batch_steps_per_iteration: int = 1,
        random_seed: int = 0,
        kmeans_plus_plus_num_retries: int = 2,
        kmc2_chain_length: int = 200,
    ) -> None:
        self._method = initial_clusters if isinstance(initial_clusters, str) else None
        reject(
            initial_clusters=callable(initial_clusters)
            or self._method not in (None, RANDOM_INIT, KMEANS_PLUS_PLUS_INIT)
        )
        reject(mini_batch_steps_per_iteration=use_mini_batch and mini_batch_steps_per_iteration > 1)
        if distance_metric not in (SQUARED_EUCLIDEAN_DISTANCE, COSINE_DISTANCE):
            raise ValueError(f"Unknown distance {distance_metric!r}.")
        self._shards = [tf.convert_to_tensor(shard) for shard in (inputs if isinstance(inputs, list) else [inputs])]
        self._given = None if self._method else tf.convert_to_tensor(initial_clusters)
        self._count = num_clusters if self._given is None else self._given.shape[0] or tf.shape(self._given)[0]
        self._is_cosine, self._in_batches = distance_metric == COSINE_DISTANCE, use_mini_batch
        self._seed, self._retries = random_seed, kmeans_plus_plus_num_retries

    def training_graph(self) -> tuple[Any, ...]:
        """For each input, its distances to all centers, its nearest center and the distance to that one.

        Then the variable that says whether all centers are chosen, and the `Update`s that choose and move them.
        """
        centers = store.new(tf.zeros([0]), validate_shape=False, name="clusters")
        complete = store.new(False, name="initialized")
        seen = store.new(tf.ones([self._count], tf.int64)) if self._in_batches else None
        shards = [self._scaled(shard) for shard in self._shards]
        # Run eagerly, the step that chooses the first centers also computes distances, which nothing reads.
        current = tf.cond(tf.size(centers) > 0, centers.read_value, lambda: shards[0][:1])
        current = tf.ensure_shape(self._scaled(current) if self._in_batches else current, [None, None])
        table, nearest, distances = zip(*(self._measure(shard, current) for shard in shards), strict=True)
        choose = Update(lambda shards: self._choose(shards, centers, complete), self._shards)
        if seen is None:
            move = Update(lambda points, index: self._average(points, index, centers), shards, nearest)
        else:
            move = Update(lambda points, index: _nudge(points, index, centers, seen), shards, nearest)
        return table, nearest, distances, complete, choose, move

    def _scaled(self, rows: Any) -> Any:
        return tf.math.l2_normalize(rows, 1) if self._is_cosine else rows

    def _measure(self, points: Any, centers: Any) -> tuple[Any, Any, Any]:
        products = tf.matmul(points, centers, transpose_b=True)
        index, distance = tf.raw_ops.NearestNeighbors(points=points, centers=centers, k=1)
        if self._is_cosine:
            return 1 - products, index[:, 0], distance[:, 0] / 2
        table = tf.reduce_sum(points**2, 1, True) - 2 * products + tf.reduce_sum(centers**2, 1)
        return table, index[:, 0], distance[:, 0]

    def _choose(self, shards: list[Any], centers: Any, complete: Any) -> None:
        """A batch with too few rows gives them all, and the next one goes on."""
        missing = self._count - tf.shape(centers)[0]

        def add() -> None:
            new = self._scaled(self._candidates(shards, missing))
            centers.assign(tf.concat([tf.reshape(centers, [-1, tf.shape(new)[1]]), new], 0))
            complete.assign(tf.shape(new)[0] == missing)

        tf.cond(missing > 0, add, lambda: None)

    def _candidates(self, shards: list[Any], missing: Any) -> Any:
        if self._given is not None:
            return self._given
        if self._method == KMEANS_PLUS_PLUS_INIT:
            return tf.raw_ops.KmeansPlusPlusInitialization(
                points=self._scaled(shards[0]),
                num_to_sample=tf.cast(missing, tf.int64),
                seed=self._seed,
                num_retries_per_sample=self._retries,
            )
        rows = tf.concat(shards, 0)
        total = tf.shape(rows)[0]

        def sample() -> Any:
            return tf.gather(rows, tf.random.uniform([missing], 0, tf.cast(total, tf.int64), tf.int64, self._seed))

        return tf.cond(total <= missing, lambda: rows, sample)

    def _average(self, shards: list[Any], nearest: Any, centers: Any) -> Any:
        """A center without members goes to the origin."""
        sums, sizes = _totals(tf.concat(shards, 0), tf.concat(list(nearest), 0), self._count)
        return centers.assign(self._scaled(sums / (sizes + 1e-6)))


def _totals(points: Any, nearest: Any, count: Any) -> tuple[Any, Any]:
    """The sum of each center's members, and their number as a column."""
    sums = tf.math.unsorted_segment_sum(points, nearest, count)
    return sums, tf.math.unsorted_segment_sum(tf.ones_like(points[:, :1]), nearest, count)


def _nudge(shards: list[Any], nearest: Any, centers: Any, seen: Any) -> None:
    """Each center stays the mean of all that it has been given."""
    for points, index in zip(shards, nearest, strict=True):
        sums, sizes = _totals(points, index, tf.shape(centers)[0])
        seen.assign_add(tf.cast(sizes[:, 0], tf.int64))
        centers.assign_add((sums - sizes * centers) * (1 / tf.cast(seen[:, None], sums.dtype)))
