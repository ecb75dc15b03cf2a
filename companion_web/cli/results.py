"""Formats a game's result and score for a terminal."""

from companion_web.api import Position


def describe_result(position: Position) -> str:
    game, outcome = position.game, position.outcome
    if outcome is None:
        state = f"Unfinished, with {game.name(position.turn)} to act."
    else:
        winners = " and ".join(map(game.name, outcome.winners))
        state = f"{f'Won by {winners}' if winners else 'Drawn'}. {outcome.reason}"
    scores = (
        f"  {game.name(side)}: {', '.join(f'{tally.label} {tally.value}' for tally in tallies)}"
        for side, tallies in enumerate(position.score)
    )
    return "\n".join([state, *scores])
