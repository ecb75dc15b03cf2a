"""Adapts the rules of Sandships to the `Game` interface."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Self

from rules.boards import Point
from rules.boards.sandships import SANDSHIPS
from rules.errors import BadInput, Illegal
from rules.game import LIGHTNING_DIE, PIP_DIE, Action, Contest, Game, Groups, Outcome, Roll, Score, Step, Tally
from rules.games.sandships import inference
from rules.games.sandships.about import ABOUT
from rules.games.sandships.actions import ActionGenerator, GameConfig
from rules.games.sandships.dice import LIGHTNING, Power, TurnDice
from rules.games.sandships.evaluation import evaluate_state
from rules.games.sandships.homes import USUAL, generate_homes, list_dead_cities, read_homes, write_homes
from rules.games.sandships.maps import CITIES, read_map, tapped_map, write_map
from rules.games.sandships.notation import read_action, read_faces
from rules.games.sandships.pieces import (
    TRIOS,
    PlacedPiece,
    State,
    compute_strengths,
    get_bank,
    get_holder,
    get_spire,
    pieces_from_bags,
    update_pieces,
)
from rules.layout import NOBODY, Bags, Layout, Pile, Shift, Side, Token, compute_shifts, get_bags
from rules.parts.box import check_box, only_piece
from rules.pieces import Cell, Face, Pose, Size
from rules.text.notation import normalize_notation

CITIES_TO_WIN = 3

PASS = Action("pass", "Has no action, and passes", implied=True)
SKIP = Action("skip", "Skips the rest of the turn")


class Sandships(Game[State]):
    about = ABOUT
    board = SANDSHIPS
    trios = TRIOS
    spare_trios = 15
    die_kinds = (PIP_DIE, LIGHTNING_DIE)
    stacks = True
    captures = False
    ruins = frozenset(CITIES)

    def __init__(self, players: Sequence[str], options: Mapping[str, str] | None = None) -> None:
        super().__init__(players, options)
        if any(name == "dead" or name.startswith("dead-") for name in self.players):
            raise BadInput('In Sandships "dead" names the dead spires. Give that player another name.')
        game_map = read_map(self.options["map"])
        self.board, self.options["map"] = game_map.board, write_map(game_map)
        self.homes = read_homes(self.options["homes"], len(players))
        self.options["homes"] = write_homes(self.homes)
        self._face_powers: dict[Face, Power] = dict(enumerate(Power, 1))
        self._face_powers |= {face: Power(self.options[face]) for face in LIGHTNING}
        for power in Power:
            if all(self._face_powers[face] is not power for face in LIGHTNING):
                raise BadInput(f"No Lightning face means {power}. Give each of the six actions one face.")
        self._config = GameConfig(game_map, self.players, self.name, self.homes, self.options["zap"] == "equal")

    def with_players(self, players: Sequence[str], names: Sequence[str] | None = None) -> Self:
        """Return the game for `players`. A different player count resets the `homes` option."""
        if len(players) != len(self.players) and self.options["homes"] != USUAL:
            return self.with_options({"homes": USUAL}).with_players(players, names)
        return super().with_players(players, names)

    def chosen_starts(self) -> list[Mapping[str, str]]:
        return [{"homes": write_homes(homes)} for homes in (self.homes, *generate_homes(len(self.players)))]

    def rotate_options(self, side: int) -> Mapping[str, str]:
        return {"homes": write_homes(self.homes[side:] + self.homes[:side])}

    def tapped_map(self, width: float, height: float, places: Sequence[Point], groups: Groups) -> str:
        return write_map(tapped_map(width, height, places, groups))

    def start(self) -> State:
        trees = [*enumerate(self.homes), *((NOBODY, city) for city in list_dead_cities(self.homes))]
        return State(frozenset(PlacedPiece(city, side, size) for side, city in trees for size in Size))

    def turn(self, state: State) -> Side:
        return state.turn

    def roll(self, state: State) -> Roll | None:
        return Roll(3, best=(6, 6, 6)) if state.dice.is_empty else None

    def actions(self, state: State) -> list[Action]:
        if state.dice.is_empty:
            return []
        actions = self._get_generator(state)
        allowed = state.dice.get_allowed_powers(actions.powers)
        return [effect.action for effect in actions.all.values() if effect.power in allowed] or [PASS]

    def skip(self, state: State) -> Action | None:
        return None if state.dice.is_empty else SKIP

    def read(self, state: State, text: str) -> Action:
        name = self.name(state.turn)
        verb, *words = text.replace(",", " ").split() or [""]
        if verb == "roll":
            faces = read_faces(words)
            if not state.dice.is_empty:
                raise Illegal(
                    f"Every action must be taken before the next roll: {name}'s {state.dice.describe_remaining()}."
                )
            powers = ", ".join(self._face_powers[face].title() for face in faces)
            return Action(self.write_roll(state, faces), f"Rolls {powers}")
        if state.dice.is_empty and verb in ("launch", "land", "build", "unfurl", "move", "zap", "pass", "skip"):
            raise Illegal(f"No action is left to take: it is {name}'s turn to roll.")
        actions = self._get_generator(state)
        if text == SKIP.notation:
            return SKIP
        if text == PASS.notation:
            if actions.all:
                raise Illegal(f"You may pass only when no action is possible. Your {state.dice.describe_remaining()}.")
            return PASS
        effect = read_action(actions, text)
        if effect.power not in state.dice.get_allowed_powers(actions.powers):
            article = "an" if effect.power is Power.UNFURL else "a"
            raise Illegal(f"Your {state.dice.describe_remaining()}; that was {article} {effect.power.title()}.")
        return effect.action

    def apply(self, state: State, action: Action) -> State:
        if action.notation in (PASS.notation, SKIP.notation):
            return replace(state, turn=self._get_next_side(state.turn, state.out), dice=TurnDice(), pushed=())
        if state.dice.is_empty:
            return replace(
                state, dice=TurnDice.from_roll(read_faces(action.notation.split()[1:]), self._face_powers), pushed=()
            )
        actions = self._get_generator(state)
        effect = actions.all[action.notation]
        pieces, out = update_pieces(state.pieces, effect.removed, effect.added), state.out
        if effect.power is Power.ZAP:
            out |= frozenset(side for side, home in enumerate(self.homes) if not get_spire(pieces, home, side))
        dice = state.dice.spend(effect.power, actions.powers, action.words)
        turn = self._get_next_side(state.turn, out) if dice.is_empty else state.turn
        return State(pieces, turn, dice, out, state.turn, action.also if effect.power is Power.MOVE else ())

    def arranged(self, state: State, bags: Bags, turn: Side) -> State:
        check_box(self, bags)
        for port in sorted(bags.keys() - CITIES):
            if only_piece(port, bags[port]).side == NOBODY:
                raise Illegal(f"The ship in {port} is in no player's colour.")
        out = self._find_eliminated(bags)
        if len(out) == len(self.players):
            raise Illegal("No player has a spire in their home city.")
        turn = self._get_next_side(turn, out) if turn in out else turn
        return State(
            pieces_from_bags(bags, state, out), turn, state.dice if turn == state.turn else TurnDice(), out, state.acted
        )

    def allowed(self, state: State, bags: Bags, mover: Side) -> State:
        """Return the state after an allowed move. Each piece that the player to move placed or zapped costs one die."""
        after, changes = (
            self.arranged(state, bags, state.turn),
            compute_shifts(self.board, get_bags(self.layout(state)), bags),
        )
        actions = [s for s in changes for token in s.tokens if (token.side == state.turn) == bool(s.target)]
        if not actions or after.turn != state.turn or (state.dice.is_empty and mover != state.turn):
            return after
        dice = state.dice
        for _ in actions:
            dice = dice if dice.is_empty else dice.spend(Power.WILD, frozenset(), "Allowed by the table")
        turn = self._get_next_side(state.turn, after.out) if dice.is_empty else state.turn
        return replace(after, turn=turn, dice=dice, acted=state.turn)

    def layout(self, state: State) -> Layout:
        stacks: dict[Cell, dict[Side, list[Token]]] = defaultdict(lambda: defaultdict(list))
        for cell, side, size, _ in sorted(state.pieces):
            stacks[cell][side].insert(0, Token(size, NOBODY if side in state.out else side))
        return {
            cell: tuple(Pile(tuple(stack), Pose.UPRIGHT if cell in CITIES else Pose.LYING) for stack in owners.values())
            for cell, owners in stacks.items()
        }

    def score(self, state: State) -> Score:
        pips = {city: dict(spires) for city, spires in compute_strengths(state.pieces).items()}
        return tuple(
            (
                Tally("Cities", len(self._list_conquests(state, side)), CITIES_TO_WIN),
                *(Tally(city, 0 if side in state.out else pips[city].get(side, 0)) for city in CITIES),
            )
            for side in range(len(self.players))
        )

    def bank(self, state: State, side: Side) -> list[Size]:
        return [] if side in state.out else get_bank(state.pieces, side)

    def contests(self, state: State) -> tuple[Contest, ...]:
        return tuple(
            Contest(
                city, tuple((NOBODY if side in state.out else side, n) for side, n in spires), get_holder(state, city)
            )
            for city, spires in compute_strengths(state.pieces).items()
        )

    def steps(self, state: State) -> tuple[Step, ...]:
        return state.dice.steps(self._get_generator(state).powers)

    def outcome(self, state: State) -> Outcome | None:
        still_in = sorted(self.still_in(state), key=lambda side: (side - state.acted) % len(self.players))
        for side in still_in:
            if len(cities := self._list_conquests(state, side)) >= CITIES_TO_WIN:
                return Outcome((side,), f"{self.name(side)} controls {', '.join(cities[:-1])} and {cities[-1]}.")
        if len(still_in) == 1:
            return Outcome((still_in[0],), f"{self.name(still_in[0])} is the last player left.")
        return None

    def evaluate(self, state: State) -> list[float]:
        return evaluate_state(self._config, state)

    def still_in(self, state: State) -> list[Side]:
        return [side for side in range(len(self.players)) if side not in state.out]

    def fallen(self, state: State, seen: Bags) -> frozenset[Side]:
        return state.out | self._find_eliminated(seen)

    def withdrawn(self, state: State, side: Side) -> State:
        """Return `state` with `side` eliminated: their ships are removed, and their spires are dead."""
        kept = (piece for piece in state.pieces if piece.side != side or piece.cell in CITIES)
        after = replace(state, pieces=frozenset(kept), out=state.out | {side}, pushed=())
        return (
            replace(after, turn=self._get_next_side(side, after.out), dice=TurnDice()) if side == state.turn else after
        )

    def guide(self, state: State, seen: Bags) -> Callable[[State], float]:
        return inference.create_guide(self._config, state.turn, seen)

    def taken(self, state: State, shift: Shift) -> bool:
        (size, side), *more = shift.tokens
        if more or side == state.turn or state.dice.is_empty or not shift.source:
            return False
        return inference.infer_zap(self._get_generator(state), shift.source, side, size) is not None

    def charge(self, state: State, changes: Sequence[Shift]) -> tuple[str | None, str] | None:
        for shift in changes:
            if shift.source in state.pushed and shift.target and shift.tokens[0].side != state.acted:
                return _format_shift(shift), f"A pushed ship goes one port clockwise, to {shift.source}."
        for attempt, violation in inference.infer_attempts(self._get_generator(state), changes):
            if violation:
                return attempt, violation
            try:
                self.read(state, normalize_notation(attempt or ""))
            except Illegal as refusal:
                return attempt, str(refusal)
        for shift in changes:
            side, name = shift.tokens[0].side, self.name(state.turn)
            if shift.target and side == NOBODY:
                return _format_shift(shift), "A dead spire never moves or grows."
            if shift.target and side == state.acted != state.turn and state.dice.is_empty:
                return _format_shift(shift), f"{self.name(side)} has no action left. It is {name}'s turn to roll."
            if shift.target and side != state.turn:
                return _format_shift(shift), f"It is {name}'s turn, not {self.name(side)}'s."
        return None, "No actions that the dice allow leave the table like this."

    def _get_generator(self, state: State) -> ActionGenerator:
        return _create_generator(self._config, state.pieces, state.turn, state.out)

    def _find_eliminated(self, bags: Bags) -> frozenset[Side]:
        return frozenset(s for s, home in enumerate(self.homes) if all(t.side != s for t in bags.get(home, ())))

    def _get_next_side(self, side: Side, out: frozenset[Side]) -> Side:
        count = len(self.players)
        return next(other for step in range(1, count + 1) if (other := (side + step) % count) not in out)

    def _list_conquests(self, state: State, side: Side) -> list[Cell]:
        return [city for city in CITIES if city != self.homes[side] and get_holder(state, city) == side]


_create_generator = lru_cache(maxsize=256)(ActionGenerator)


def _format_shift(shift: Shift) -> str | None:
    return f"{shift.source}-{shift.target}" if shift.source else None
