"""Functions that NetworkX dropped."""

import pickle
from typing import Any

import networkx as nx


def read_gpickle(path: Any) -> Any:
    return nx.utils.open_file(0, "rb")(lambda file: pickle.load(file, encoding="latin1"))(path)


def write_gpickle(G: Any, path: Any, protocol: int = pickle.HIGHEST_PROTOCOL) -> None:
    nx.utils.open_file(0, "wb")(lambda file: pickle.dump(G, file, protocol))(path)
