"""Random choices among values that NumPy would turn into an array."""

from collections.abc import Sequence

from numpy.random import Generator


def any_of[Item](rng: Generator, items: Sequence[Item]) -> Item:
    return items[int(rng.integers(len(items)))]
