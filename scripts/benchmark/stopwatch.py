"""Times the product's functions from outside, so that it needs no timing code."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pkgutil import resolve_name
from typing import Any
from unittest.mock import patch


@contextmanager
def time_stages(stages: Mapping[str, Sequence[str]], clock: Callable[[], float]) -> Iterator[dict[str, float]]:
    """Yield the running time of each of `stages`, which map to functions' dotted names.

    All must run on one thread. Time in a nested stage counts only for the inner one.
    """
    totals, active_stages, since = dict.fromkeys(stages, 0.0), list[str](), 0.0

    def lap() -> None:
        nonlocal since
        before, since = since, clock()
        if active_stages:
            totals[active_stages[-1]] += since - before

    def wrap_function(stage: str, function: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: object, **keyword_arguments: object) -> Any:
            lap()
            active_stages.append(stage)
            try:
                return function(*arguments, **keyword_arguments)
            finally:
                lap()
                active_stages.pop()

        return call

    with ExitStack() as patches:
        for stage, names in stages.items():
            for name in names:
                patches.enter_context(patch(name, wrap_function(stage, resolve_name(name))))
        yield totals
