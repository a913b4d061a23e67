"""Turns documents into rows of word numbers. Number 0 is for unknown words and for padding."""

import collections
import io
import pickle
import re
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import tensorflow as tf

_WORD = re.compile(r"[A-Z][A-Z]+(?![a-z])|[A-Z][a-z]+(?=[A-Z])|[-\w']+")


def tokenizer(iterator: Iterable[str]) -> Iterator[list[str]]:
    """Splits at spaces and punctuation, and between the words of CamelCase."""
    return map(_WORD.findall, iterator)


class CategoricalVocabulary:
    """Numbers words as they first come, until it is frozen."""

    def __init__(self, unknown_token: str = "<UNK>", support_reverse: bool = True) -> None:
        self._unknown_token, self._freeze = unknown_token, False
        self._mapping, self._reverse_mapping = {unknown_token: 0}, [unknown_token]
        self._freq: dict[Any, int] = collections.defaultdict(int)

    def __len__(self) -> int:
        return len(self._mapping)

    def freeze(self, freeze: bool = True) -> None:
        self._freeze = freeze

    def get(self, category: Any) -> int:
        if not self._freeze and category not in self._mapping:
            self._mapping[category] = len(self)
            self._reverse_mapping.append(category)
        return self._mapping.get(category, 0)

    def add(self, category: Any, count: int = 1) -> None:
        if self.get(category):
            self._freq[category] += count

    def trim(self, min_frequency: int, max_frequency: int = -1) -> None:
        """Keeps the words whose counts lie strictly between the two, and numbers them again, commonest first."""
        counts = {word: n for word, n in self._freq.items() if n > min_frequency and not 0 < max_frequency <= n}
        ranked = sorted(counts, key=lambda word: (-counts[word], isinstance(word, str), word))
        self._freq, self._reverse_mapping = counts, [self._unknown_token, *ranked]
        self._mapping = {word: number for number, word in enumerate(self._reverse_mapping)}

    def reverse(self, class_id: int) -> Any:
        return self._reverse_mapping[class_id]


class VocabularyProcessor:
    def __init__(
        self, max_document_length: int, min_frequency: int = 0, vocabulary: Any = None, tokenizer_fn: Any = None
    ) -> None:
        self.max_document_length, self.min_frequency = max_document_length, min_frequency
        self.vocabulary_, self._tokenizer = vocabulary or CategoricalVocabulary(), tokenizer_fn or tokenizer

    def fit(self, raw_documents: Iterable[str], unused_y: Any = None) -> "VocabularyProcessor":
        for words in self._tokenizer(raw_documents):
            for word in words:
                self.vocabulary_.add(word)
        if self.min_frequency > 0:
            self.vocabulary_.trim(self.min_frequency)
        self.vocabulary_.freeze()
        return self

    def transform(self, raw_documents: Iterable[str]) -> Iterator[Any]:
        for words in self._tokenizer(raw_documents):
            numbers = [self.vocabulary_.get(word) for word in list(words)[: self.max_document_length]]
            yield np.array(numbers + [0] * (self.max_document_length - len(numbers)), np.int64)

    def fit_transform(self, raw_documents: Iterable[str], unused_y: Any = None) -> Iterator[Any]:
        return self.fit(raw_documents).transform(raw_documents)

    def reverse(self, documents: Iterable[Iterable[int]]) -> Iterator[str]:
        return (" ".join(map(self.vocabulary_.reverse, numbers)) for numbers in documents)

    def save(self, filename: str) -> None:
        with tf.io.gfile.GFile(filename, "wb") as file:
            file.write(pickle.dumps(self))

    @classmethod
    def restore(cls, filename: str) -> Any:
        """Also reads the files that TensorFlow 1 saved. They are pickles, so read only those that you trust."""
        with tf.io.gfile.GFile(filename, "rb") as file:
            return _Unpickler(io.BytesIO(file.read())).load()


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        return super().find_class(__name__ if ".learn.preprocessing." in module else module, name)
