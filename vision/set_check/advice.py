"""Turns the result of a check into a verdict and things to change, in players' words."""

from collections import Counter
from collections.abc import Sequence

from vision.set_check.check import CheckResult, Misread, SetCheck

_GOOD_SHARE, _FAIR_SHARE = 0.95, 0.85
_MIN_REPEATS = 2
"""A misread of one kind must occur this often before it is advised on."""


def count_correct(result: CheckResult, misreads: Sequence[Misread]) -> int:
    """Return the number of stacks read correctly, less those read on empty cells."""
    return max(result.stack_count - len(misreads), 0)


def describe_result(result: CheckResult) -> str:
    share = count_correct(result, result.misreads_after) / result.stack_count
    if share >= _GOOD_SHARE:
        return "Your pyramids are read well"
    return "Your pyramids are mostly read right" if share >= _FAIR_SHARE else "Your pyramids are often misread"


def list_advice(check: SetCheck, result: CheckResult) -> list[str]:
    """Return advice on the view, and then on each kind of misread that remains, most frequent first."""
    advice = [each for photo in check.photos.values() for each in photo.advice]
    counts = Counter(each for misread in result.misreads_after for each in _advise_on(misread))
    advice += [each for each, count in counts.most_common() if count >= _MIN_REPEATS]
    if any(throw.correct_count < len(throw.faces) for throw in check.throws.values()):
        advice.append(
            "Some dice were misread. Throw them on a plain surface, near the board and apart from each other."
        )
    return list(dict.fromkeys(advice))


def _advise_on(misread: Misread) -> list[str]:
    if not misread.expected:
        return ["Pieces are seen where there are none. Move the lamp so that shadows and reflections leave the board."]
    expected = misread.expected[0].pieces
    if not misread.read:
        return [f"{expected[0].colour.capitalize()} pieces are missed. Add light, or play with another colour."]
    read = misread.read[0].pieces
    if len(read) != len(expected):
        return ["Stacks are miscounted. Move the camera closer, and let it look down at about 50 degrees."]
    advice = []
    for piece, read_piece in zip(expected, read, strict=True):
        if piece.colour != read_piece.colour:
            first, second = sorted((piece.colour, read_piece.colour))
            advice.append(
                f"{first.capitalize()} and {second} are confused. Try a whiter lamp, or leave one of them out."
            )
        if piece.size != read_piece.size:
            advice.append("Sizes are confused. Move the camera closer, so that the board fills the picture.")
    return advice
