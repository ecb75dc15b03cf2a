"""Wording that several parts share."""

from collections.abc import Iterable


def join_words(words: Iterable[str]) -> str:
    """Return `words` sorted and joined, as in "a1, a2 and a3". Beyond four, the rest are given as a count."""
    *leading, last = sorted(words)
    if len(leading) > 3:
        leading, last = leading[:3], f"{len(leading) - 2} more"
    return f"{', '.join(leading)} and {last}" if leading else last
