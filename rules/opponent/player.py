"""The computer's levels, and its choice of action."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from rules.game import Action
from rules.opponent.dealer import deal_hand
from rules.opponent.rerolls import choose_dice_to_keep
from rules.opponent.search import Search
from rules.opponent.tree import Checkpoint, Choice, group_choices, noop_checkpoint
from rules.pieces import Face
from rules.position import Position


@dataclass(frozen=True)
class Level:
    name: str

    work: int
    """The search budget for one action. It is counted, not timed, so results are the same on any computer."""

    random_rate: float
    """The share of its actions that it picks at random."""


LEVELS = {1: Level("easy", 0, 0.5), 2: Level("normal", 5_000, 0.15), 3: Level("hard", 50_000, 0)}
TOP_LEVEL = max(LEVELS)

_MAX_RANDOM_LOSS = 2.5
"""In the units of `Game.evaluate`."""


@dataclass(frozen=True)
class Decision:
    action: Action | None
    """None to roll."""

    keep: tuple[Face, ...] = ()
    """The dice to leave lying in that roll."""

    continuation: tuple[Action, ...] = ()
    """The actions planned for the rest of the turn."""

    is_random: bool = False


def decide(position: Position, level: Level, seed: int, checkpoint: Checkpoint = noop_checkpoint) -> Decision:
    """Return the decision of the player to move, who holds the cards that `seed` deals."""
    game, hand = position.game, deal_hand(position, position.turn, seed)
    if layout := game.shuffled(position.state, Random(seed)):
        return Decision(layout)
    actions = game.actions_holding(position.state, hand) if hand else position.actions
    return select_choice(position, group_choices(game, position.state, actions), level, seed, checkpoint)


def select_choice(
    position: Position, choices: Sequence[Choice], level: Level, seed: int, checkpoint: Checkpoint
) -> Decision:
    """Return the best of `choices` by search or, at the level's `random_rate`, a random one."""
    rng = Random(f"{seed} {position.length}")
    choices = rng.sample(choices, len(choices))
    # Chance outcomes use a generator of their own, so the search cannot predict them.
    search_seed, outcome_rng, is_random = (
        rng.getrandbits(32),
        Random(rng.getrandbits(32)),
        rng.random() < level.random_rate,
    )
    choice, plan = choices[0], list[Action]()
    if choices[1:] and not is_random:
        search = Search(position, choices, search_seed, checkpoint)
        search.run(level.work)
        choice, plan = search.best, list(search.generate_plan())
    elif choices[1:] and position.game.winning_turn(position.state) is not None:
        # Where one random action can end the game, only the plausible ones are picked from.
        search = Search(position, choices, search_seed, checkpoint)
        search.run(0)
        choice = next(
            (one for one in choices if search.evaluate_choice(one) > search.value - _MAX_RANDOM_LOSS), search.best
        )
    if choice.actions:
        return Decision(outcome_rng.choice(choice.actions), continuation=tuple(plan[1:]), is_random=is_random)
    return Decision(None, () if is_random else choose_dice_to_keep(position, search_seed), is_random=is_random)


def apply_decision(position: Position, decision: Decision, dice: Random) -> Position:
    """Return the position after `decision`, with any roll drawn from `dice`."""
    if decision.action:
        return position.after(decision.action)
    count = position.roll.count if position.roll else 0
    thrown = dice.choices(position.game.die_kinds[0].faces, k=count - len(decision.keep))
    return position.after_roll([*decision.keep, *thrown])
