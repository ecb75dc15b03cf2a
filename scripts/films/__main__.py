"""Referees rendered games through the real eye: python -m scripts.films [NAME...]"""

from argparse import ArgumentParser
from collections import Counter
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from rules.games import find_game
from scripts.films.camera_faults import FILTERS
from scripts.films.disturbances import DISTURBANCES
from scripts.films.injected_faults import InjectedFault
from scripts.films.rendering import TRUTH_NAME, Scenario, render_video
from scripts.films.scoring import score_video

SCENARIOS = {
    "sandships-2": Scenario("sandships", "red,blue", 1),
    "sandships-3": Scenario("sandships", "green,red,yellow", 2, lightning=True),
    "sandships-4": Scenario("sandships", "red,yellow,green,blue", 3),
    "extinction": Scenario("extinction", "purple,orange", 4, 42, 720),
    "draughts": Scenario("draughts", "red,blue", 5, 42),
    "courier": Scenario("courier", "yellow,green", 6, 42),
    "senet": Scenario("senet", "blue,yellow", 7, 46, 720),
    "ur": Scenario("ur", "red,green", 8, 46),
    "rose": Scenario("rose", "cyan,orange,purple", 9, 46),
    "tarot-ludo": Scenario("tarot-ludo", "red,yellow,blue", 10, 46),
    "forge": Scenario("forge", "green,red", 11, 46),
    "chain-reaction": Scenario("chain-reaction", "blue,red", 12, 46, 720),
    "expedition": Scenario("expedition", "yellow,black", 13, 56),
    "martian-chess": Scenario("martian-chess", "ann,ben", 14, 40, 720, own_board=True),
    "martian-chess-4": Scenario("martian-chess", "ann,ben,cleo,dev", 15, 40),
    "martian-chess-printed": Scenario("martian-chess", "ann,ben", 16, 40, 720),
    "volcano": Scenario("volcano", "ann,ben", 17, 40),
    "pikemen": Scenario("pikemen", "red,blue", 18, 50),
    "homeworlds": Scenario("homeworlds", "ann,ben", 19, 40),
}

INJECTED_FAULTS = {
    "extinction": InjectedFault.DROPOUT,
    "draughts": InjectedFault.FOUL_STANDS,
    "courier": InjectedFault.SLOW_SLIDE,
    "senet": InjectedFault.CAT,
    "ur": InjectedFault.SLOW_SLIDE,
    "rose": InjectedFault.CLEARING_UP,
    "tarot-ludo": InjectedFault.SLEEVE,
    "sandships-2": InjectedFault.SLEEVE,
    "sandships-3": InjectedFault.CAT,
    "martian-chess": InjectedFault.CLEARING_UP,
    "martian-chess-4": InjectedFault.CAT,
    "martian-chess-printed": InjectedFault.DROPOUT,
    "volcano": InjectedFault.SLEEVE,
}


def create_untidy_scenario(name: str, seed_index: int) -> Scenario:
    """Return the scenario `name` with a disturbance, chosen by `seed_index`, and its injected fault.

    Only printed boards are mirrored, since their cells keep their names.
    """
    scenario = SCENARIOS[name]
    printed = find_game(scenario.game)(scenario.players.split(",")).board.number and not scenario.own_board
    kinds = [kind for kind in DISTURBANCES if printed or kind != "mirror"]
    return replace(
        scenario, disturbance=kinds[(scenario.seed + seed_index) % len(kinds)], fault=INJECTED_FAULTS.get(name)
    )


def main() -> None:
    parser = ArgumentParser(prog="python -m scripts.films", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"some of {', '.join(SCENARIOS)} (default: all)")
    parser.add_argument("--keep", type=Path, help="a folder to keep the films in; those already there are reused")
    parser.add_argument("--model", help="a model folder, in place of the shipped one")
    parser.add_argument("--take", type=int, default=0, help="another number gives other games, tables and lamps")
    parser.add_argument("--untidy", action="store_true", help="disturb each video, and inject a fault in most")
    parser.add_argument("--disturbance", choices=FILTERS, help="apply this disturbance or camera fault to each film")
    parser.add_argument("--length", type=int, help="how many actions are played in each")
    parser.add_argument("--art", type=Path, help="the art for training cards, whose held-out decks are then filmed")
    arguments, total = parser.parse_args(), Counter[str]()
    with TemporaryDirectory() as temporary_directory:
        for name in arguments.names or SCENARIOS:
            scenario = create_untidy_scenario(name, arguments.take) if arguments.untidy else SCENARIOS[name]
            scenario = replace(
                scenario, seed=scenario.seed + 100 * arguments.take, length=arguments.length or scenario.length
            )
            scenario = replace(scenario, disturbance=arguments.disturbance or scenario.disturbance)
            title = "-".join(
                str(each) for each in (name, scenario.disturbance, scenario.fault, arguments.length) if each
            )
            directory = Path(arguments.keep or temporary_directory, f"{title}-{scenario.seed}")
            if not (directory / TRUTH_NAME).exists():
                render_video(replace(scenario, art=arguments.art), directory)
            counts, misses = score_video(
                scenario, directory, *(["--model", arguments.model] if arguments.model else [])
            )
            print(f"{title}: {_format_counts(counts)}", *misses, sep="\n  ", flush=True)
            total.update(counts)
    print(f"in all: {_format_counts(total)}")


def _format_counts(counts: Counter[str]) -> str:
    return ", ".join(f"{name} {int(number)}" for name, number in counts.items())


if __name__ == "__main__":
    main()
