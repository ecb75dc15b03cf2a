"""Parses the `--option KEY=VALUE` flags."""

from collections.abc import Iterable

from rules.errors import BadInput
from rules.text.notation import normalize_text


def parse_options(assignments: Iterable[str]) -> dict[str, str]:
    """Return each KEY=VALUE of `assignments` by its normalized key. Raises BadInput for one with no value."""
    options = {}
    for assignment in assignments:
        key, separator, value = assignment.partition("=")
        if not separator:
            raise BadInput(f'The option "{assignment}" has no value. Write it as KEY=VALUE.')
        options[normalize_text(key)] = value
    return options
