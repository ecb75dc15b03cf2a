"""The figures, and their tables."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import ceil


@dataclass(frozen=True)
class Row:
    label: str
    target: float
    """The maximum acceptable `figure`."""
    figure: float
    unit: str
    note: str = ""


@dataclass(frozen=True)
class Stages:
    video_name: str
    milliseconds: Mapping[str, float]


@dataclass(frozen=True)
class Table:
    headers: Sequence[str]
    rows: Sequence[Sequence[str]]


def compute_percentile(values: Sequence[float], percent: float) -> float:
    """Return the `percent` percentile of `values`, by nearest rank."""
    return sorted(values)[ceil(len(values) * percent / 100) - 1]


def format_markdown(results: Sequence[Row | Stages | Table]) -> str:
    rows = [_format_row(result) for result in results if isinstance(result, Row)]
    text = _format_table(["what", "target", "figure", "figure / target", "notes"], rows)
    if stage_results := [result for result in results if isinstance(result, Stages)]:
        rows = [
            [stage, *(f"{stages.milliseconds[stage]:.1f}" for stages in stage_results)]
            for stage in stage_results[0].milliseconds
        ]
        text += "\n\n" + _format_table(
            ["ms of CPU a second of video", *(stages.video_name for stages in stage_results)], rows
        )
    return "\n\n".join(
        [text, *(_format_table(table.headers, table.rows) for table in results if isinstance(table, Table))]
    )


def _format_row(row: Row) -> list[str]:
    target, figure = (f"{float(f'{number:.3g}'):g} {row.unit}" for number in (row.target, row.figure))
    ratio = f"{row.figure / row.target:.2f}{', **missed**' * (row.figure > row.target)}"
    return [row.label, target, figure, ratio, row.note]


def _format_table(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (headers, ["---"] * len(headers), *rows))
