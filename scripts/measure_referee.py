"""Scores the referee on simulated readings of every game: python -m scripts.measure_referee [--seeds 200 205]"""

from argparse import ArgumentParser
from collections import Counter
from random import Random

from rules.errors import BadInput
from rules.game import AnyGame
from rules.games import GAMES
from rules.position import Position
from rules.referee import Answer, Kind, Standing, Verdict, begin, judge
from scripts.simulated_play import Step, Untidiness, simulate_game

ACTION_COUNT = 40
CALLS = (Kind.ILLEGAL, Kind.RESTORED, Kind.ALLOWED)


def score_game(game: AnyGame, seed: int, *, verbose: bool = False) -> Counter[str]:
    """Return the counts of verdicts that were `expected`, `right`, `wrong` and `asked` in one simulated game.

    A question that is still open at the end of a step is answered truly. After a miss the referee starts afresh.
    """
    start, steps = simulate_game(game, Random(seed), ACTION_COUNT, Untidiness())
    standing, counts = begin(start), Counter[str]()
    for step in steps:
        standing, verdicts = _judge_step(standing, step)
        kinds = [verdict.kind for verdict in verdicts]
        is_followed = _is_followed(standing, step.position)
        is_right = is_followed and (step.expected is Kind.LEGAL or step.expected in kinds)
        has_false_move = not is_followed and any(verdict.played for verdict in verdicts)
        is_wrong = has_false_move or any(kind in CALLS and kind is not step.expected for kind in kinds)
        counts.update(expected=step.verdict_count, right=step.verdict_count * is_right)
        counts.update(wrong=is_wrong, asked=kinds.count(Kind.UNSURE))
        if verbose and (is_wrong or not is_right or Kind.UNSURE in kinds):
            said = [
                (verdict.kind.value, [it.action.notation for it in verdict.played], verdict.reason)
                for verdict in verdicts
            ]
            notations = [played.action.notation for played in step.position.history[-step.verdict_count :]]
            print(
                game.about.id,
                seed,
                step.position.length,
                step.expected,
                notations,
                "right" * is_right,
                "WRONG" * is_wrong,
                said,
            )
        if not is_followed:
            standing = begin(step.position, step.table)
    return counts


def _judge_step(standing: Standing, step: Step) -> tuple[Standing, list[Verdict]]:
    verdicts: list[Verdict] = []
    for event in step.events:
        try:
            standing, verdict = judge(standing, event)
        except BadInput:
            break
        verdicts += verdict.in_order() if verdict else ()
    for _ in range(step.verdict_count):
        choices = standing.notice.choices if standing.notice and standing.notice.kind is Kind.UNSURE else ()
        states = [choice.position and choice.position.state for choice in choices]
        truths = [None] if step.expected is Kind.ILLEGAL else _list_true_states(step)
        if answers := [states.index(state) for state in truths if state in states]:
            standing, verdict = judge(standing, Answer(answers[0]))
            verdicts += verdict.in_order() if verdict else ()
    return standing, verdicts


def _list_true_states(step: Step) -> list[object]:
    """Return the states that a true answer may name: after the step and any forced pass, or part of the way."""
    position = step.position
    passed = [position.after(action) for action in position.actions[:1] if action.implied]
    earlier = [at for at, _ in zip(position.back(), range(step.verdict_count), strict=False)]
    return [at.state for at in (*earlier[:1], *passed, *earlier[1:])]


def _is_followed(standing: Standing, truth: Position) -> bool:
    """A pass leaves no trace, and actions that were made at once may have come in another order."""
    expected = _summarize_position(truth)
    return any(_summarize_position(line) == expected for line in standing.lines)


def _summarize_position(position: Position) -> object:
    roll_count = sum(at.was_roll for at in position.back())
    return position.bags, roll_count


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", nargs=2, type=int, default=(200, 205), metavar=("FIRST", "END"))
    parser.add_argument("--games", nargs="+", default=sorted(GAMES), choices=sorted(GAMES))
    parser.add_argument("--verbose", action="store_true", help="list each miss and question")
    arguments, total = parser.parse_args(), Counter[str]()
    for name in arguments.games:
        kind, counts = GAMES[name], Counter[str]()
        for seed in range(*arguments.seeds):
            counts.update(score_game(kind(kind.usual_players(2)), seed, verbose=arguments.verbose))
        total.update(counts)
        print(name, dict(counts), flush=True)
    print("total", dict(total))


if __name__ == "__main__":
    main()
