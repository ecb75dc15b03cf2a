"""Measures speed and memory against their targets, and prints Markdown."""

import platform
import sys
from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from cpuinfo import get_cpu_info

from scripts.benchmark import cpu, live, matches, reading, records, search, startup
from scripts.benchmark.bench import Bench
from scripts.benchmark.report import Row, Stages, Table, format_markdown

PARTS = {
    "cpu": cpu.measure,
    "live": live.measure_delay,
    "still": live.measure_still_table,
    "reading": reading.measure,
    "page": records.measure_page,
    "check": records.measure_check,
    "startup": startup.measure,
    "search": search.measure,
    "matches": matches.measure,
}


def main() -> None:
    parser = ArgumentParser(prog="python -m scripts.benchmark", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"some of {', '.join(PARTS)} (default: all)")
    parser.add_argument("--keep", type=Path, help="a folder to keep the films in; those already there are reused")
    parser.add_argument("--model", type=Path, help="a model folder, in place of the shipped one")
    parser.add_argument("--tiny", action="store_true", help="only see that it runs: the figures mean little")
    arguments = parser.parse_args()
    if unknown := [part for part in arguments.parts if part not in PARTS]:
        parser.error(f"There is no part called {unknown[0]}. Choose from {', '.join(PARTS)}.")
    cores = _limit_to_two_cores()
    results: list[Row | Stages | Table] = []
    with TemporaryDirectory() as temporary_directory:
        bench = Bench(Path(arguments.keep or temporary_directory), arguments.model, arguments.tiny)
        for part in arguments.parts or PARTS:
            print(f"Measuring {part}", file=sys.stderr)
            results += PARTS[part](bench)
    system = f"{platform.system()}, Python {platform.python_version()}"
    print(f"{get_cpu_info().get('brand_raw', platform.machine())}; cores used: {cores}; no GPU; {system}.\n")
    print(format_markdown(results))


def _limit_to_two_cores() -> int | None:
    """Set the affinity of this process and its children to two cores, except on macOS, and return the core count."""
    process = psutil.Process()
    if not hasattr(process, "cpu_affinity"):
        return psutil.cpu_count()
    process.cpu_affinity(process.cpu_affinity()[:2])
    return len(process.cpu_affinity())


if __name__ == "__main__":
    main()
