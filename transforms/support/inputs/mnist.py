"""MNIST with the splits and the batch order of TensorFlow 1's tutorial loader."""

import gzip
import os
import random
import urllib.request
from typing import Any, NamedTuple

import numpy as np
import tensorflow as tf

SOURCE_URL = "https://storage.googleapis.com/cvdf-datasets/mnist/"


class DataSet:
    """Images and labels, served in batches that are shuffled anew for each epoch."""

    def __init__(
        self,
        images: Any,
        labels: Any,
        fake_data: bool = False,
        one_hot: bool = False,
        dtype: Any = tf.float32,
        reshape: bool = True,
        seed: int | None = None,
    ) -> None:
        # As in TensorFlow 1, each data set seeds numpy, by default from TensorFlow's seed.
        if seed is None:
            seed = tf.function(lambda: None, autograph=False).get_concrete_function().graph.seed
        np.random.seed(None if seed is None else seed % (2**31 - 1))
        if tf.as_dtype(dtype) not in (tf.uint8, tf.float32):
            raise TypeError(f"Images are uint8 or float32, not {dtype}.")
        if not fake_data:
            if len(images) != len(labels):
                raise ValueError(f"There are {len(images)} images but {len(labels)} labels.")
            if reshape:
                images = images.reshape(len(images), images.shape[1] * images.shape[2])
            if tf.as_dtype(dtype) == tf.float32:
                images = images.astype(np.float32) * (1.0 / 255.0)
        self.one_hot = one_hot
        self._images, self._labels = images, labels
        self._num_examples = 10000 if fake_data else len(images)
        self._epochs_completed = self._index_in_epoch = 0

    @property
    def images(self) -> Any:
        return self._images

    @property
    def labels(self) -> Any:
        return self._labels

    @property
    def num_examples(self) -> int:
        return self._num_examples

    @property
    def epochs_completed(self) -> int:
        return self._epochs_completed

    def next_batch(self, batch_size: int, fake_data: bool = False, shuffle: bool = True) -> tuple[Any, Any]:
        """The next examples. A batch that crosses the end of an epoch is filled from the next one."""
        if fake_data:
            return [[1] * 784] * batch_size, [[1] + [0] * 9 if self.one_hot else 0] * batch_size
        start = self._index_in_epoch
        if shuffle and start == 0 and self._epochs_completed == 0:
            self._shuffle()
        end = self._index_in_epoch = start + batch_size
        rows = slice(start, min(end, self._num_examples))
        images, labels = self._images[rows], self._labels[rows]
        if end <= self._num_examples:
            return images, labels
        self._epochs_completed += 1
        if shuffle:
            self._shuffle()
        end = self._index_in_epoch = end - self._num_examples
        return np.concatenate([images, self._images[:end]]), np.concatenate([labels, self._labels[:end]])

    def _shuffle(self) -> None:
        order = np.arange(self._num_examples)
        np.random.shuffle(order)
        self._images, self._labels = self._images[order], self._labels[order]


class Datasets(NamedTuple):
    train: DataSet
    validation: DataSet
    test: DataSet


def read_data_sets(
    train_dir: Any,
    fake_data: bool = False,
    one_hot: bool = False,
    dtype: Any = tf.float32,
    reshape: bool = True,
    validation_size: int = 5000,
    seed: int | None = None,
    source_url: str | None = SOURCE_URL,
) -> Datasets:
    """Reads the four MNIST files in `train_dir`, and downloads those that are missing."""
    if fake_data:
        return Datasets(*(DataSet([], [], True, one_hot, dtype, seed=seed) for _ in range(3)))

    def opened(name: str) -> Any:
        return open(maybe_download(name, train_dir, (source_url or SOURCE_URL) + name), "rb")

    def read(part: str) -> tuple[Any, Any]:
        with opened(f"{part}-images-idx3-ubyte.gz") as file:
            images = extract_images(file)
        with opened(f"{part}-labels-idx1-ubyte.gz") as file:
            return images, extract_labels(file, one_hot)

    (images, labels), test = read("train"), read("t10k")
    if not 0 <= validation_size <= len(images):
        raise ValueError(f"The validation size must be between 0 and {len(images)}, not {validation_size}.")
    train = images[validation_size:], labels[validation_size:]
    validation = images[:validation_size], labels[:validation_size]
    return Datasets(*(DataSet(*part, False, one_hot, dtype, reshape, seed) for part in (train, validation, test)))


def load_mnist(train_dir: Any = "MNIST-data") -> Datasets:
    return read_data_sets(train_dir)


def load_dataset(name: str, size: str = "small", test_with_fake_data: bool = False) -> Datasets:
    if name != "mnist":
        raise NotImplementedError(f"There is no loader for the data set {name!r}.")
    return load_mnist()


def maybe_download(filename: str, work_directory: Any, source_url: str) -> str:
    path = os.path.join(work_directory, filename)
    if not os.path.exists(path):
        os.makedirs(work_directory or ".", exist_ok=True)
        random.random()  # TensorFlow 1 drew a delay for its retries here, which moved the program's own draws
        # A download that breaks off must not pass for the file next time.
        urllib.request.urlretrieve(source_url, f"{path}.part")
        os.replace(f"{path}.part", path)
        print("Successfully downloaded", filename, os.path.getsize(path), "bytes.")
    return str(path)


def extract_images(f: Any) -> Any:
    return _read_array(f, rank=3)[..., np.newaxis]


def extract_labels(f: Any, one_hot: bool = False, num_classes: int = 10) -> Any:
    labels = _read_array(f, rank=1)
    return dense_to_one_hot(labels, num_classes) if one_hot else labels


def dense_to_one_hot(labels_dense: Any, num_classes: int) -> Any:
    return np.eye(num_classes)[labels_dense.ravel()]


def _read_array(file: Any, rank: int) -> Any:
    print("Extracting", file.name)
    content = gzip.decompress(file.read())
    magic, *shape = np.frombuffer(content, ">u4", rank + 1).tolist()
    if magic != 0x800 + rank:
        raise ValueError(f"{file.name} is not an MNIST file.")
    return np.frombuffer(content, np.uint8, offset=4 * (rank + 1)).reshape(shape)
