"""Normalizes typed text to the one spelling that games parse."""

import re
import unicodedata

_DASHES = "\N{HYPHEN}\N{FIGURE DASH}\N{EN DASH}\N{EM DASH}\N{HORIZONTAL BAR}\N{MINUS SIGN}\N{RIGHTWARDS ARROW}"
_CROSSES = "\N{MULTIPLICATION SIGN}\N{MULTIPLICATION X}\N{VECTOR OR CROSS PRODUCT}"
_INVISIBLE = "\N{ZERO WIDTH SPACE}\N{ZERO WIDTH NO-BREAK SPACE}\N{LEFT-TO-RIGHT MARK}\N{RIGHT-TO-LEFT MARK}"
_TO_ASCII_MARKS = str.maketrans(_DASHES + _CROSSES, "-" * len(_DASHES) + "x" * len(_CROSSES))
_WITHOUT_INVISIBLE = str.maketrans("", "", _INVISIBLE)


def normalize_text(text: str) -> str:
    """Return `text` in NFKC and lower case, with single spaces and none around a `+`."""
    words = unicodedata.normalize("NFKC", text.translate(_WITHOUT_INVISIBLE)).lower().split()
    return re.sub(r" ?\+ ?", "+", " ".join(words))


def normalize_notation(text: str) -> str:
    """Return the action `text` normalized, with ASCII dashes and crosses and no spaces around them."""
    text = normalize_text(unicodedata.normalize("NFKC", text).translate(_TO_ASCII_MARKS))
    text = re.sub(r" ?([-:]) ?", r"\1", text)
    return re.sub(r"(?<=\d) ?x ?(?=[a-z]?\d)", "x", text)
