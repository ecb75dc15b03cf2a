"""Adapts the rules of Homeworlds to the `Game` interface."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from rules.boards.homeworlds import HOMEWORLDS
from rules.errors import Illegal
from rules.game import Action, Game, Outcome, Score, Step, Tally
from rules.games.homeworlds.about import ABOUT
from rules.games.homeworlds.evaluation import evaluate_state
from rules.games.homeworlds.inference import find_plans, generate_moves_to, infer_attempt
from rules.games.homeworlds.legality import check_move
from rules.games.homeworlds.mat import SIDEWAYS, arrange_state, build_layout, get_owner, read_direction
from rules.games.homeworlds.moves import PASS, Move, Verb, apply_move, generate_moves
from rules.games.homeworlds.names import Names, capitalize_name
from rules.games.homeworlds.notation import POWER_NAMES, describe_move, format_move, parse_move
from rules.games.homeworlds.pieces import COLOUR_OF, COLOURS, NO_PIECE, PIPS_OF
from rules.games.homeworlds.star_map import describe_star_map
from rules.games.homeworlds.state import HOME_KEYS, State, choose_cell, choose_key, find_overpopulations
from rules.games.homeworlds.tactics import find_winning_moves
from rules.layout import NOBODY, Bag, Bags, Layout, Shift, Side, Token, token
from rules.pieces import Cell, Colour, Stack


@dataclass(frozen=True)
class HomeworldsAction(Action):
    move: Move = PASS


_PASS_TURN = HomeworldsAction("Pass", "Passes")
"""It is not implied, or a player who moved twice running would seem to have been passed to."""

_END_TURN = HomeworldsAction("Pass", "Ends the turn", implied=True)


class Homeworlds(Game[State]):
    about = ABOUT
    board = HOMEWORLDS
    owned_by_colour = False
    pointing = True
    captures = False
    trios = 0
    spare_trios = 3
    turn_rule = "A turn is one action, unless you sacrifice a ship"

    @cached_property
    def system_names(self) -> Names:
        return Names.for_players(self.players, (self.name(0), self.name(1)))

    def start(self) -> State:
        return State()

    def turn(self, state: State) -> Side:
        return state.turn

    def actions(self, state: State) -> Iterator[Action]:
        return self._create_actions(state, generate_moves(state, choose_key(state, self.system_names.homes)))

    def read(self, state: State, text: str) -> Action:
        return self.validate_move(state, parse_move(state, self.system_names, text))

    def validate_move(self, state: State, move: Move) -> Action:
        """Return the action for `move`. Raises Illegal."""
        check_move(state, self.system_names, move)
        return next(self._create_actions(state, [move]))

    def apply(self, state: State, action: Action) -> State:
        assert isinstance(action, HomeworldsAction)
        return apply_move(state, action.move)

    def layout(self, state: State) -> Layout:
        return build_layout(state)

    def score(self, state: State) -> Score:
        fleets = ([ship for system in state.systems for ship in system.fleets[side]] for side in (0, 1))
        return tuple((Tally("Ships", len(ships)), Tally("Pips", sum(PIPS_OF[s] for s in ships))) for ships in fleets)

    def outcome(self, state: State) -> Outcome | None:
        if not state.losers:
            return None
        loser, *others = state.losers
        if others:
            return Outcome((), "Neither player has a ship in their own homeworld.")
        if state.systems[loser].stars:
            return Outcome((1 - loser,), f"{self.name(loser)} has no ship left in their homeworld.")
        return Outcome((1 - loser,), f"{self.name(loser)}'s homeworld is destroyed.")

    def arranged(self, state: State, bags: Bags, turn: Side) -> State:
        return arrange_state(state, bags, turn, self.system_names.homes)

    def allowed(self, state: State, bags: Bags, mover: Side) -> State:
        """An allowed move uses one action of a sacrifice, and otherwise the turn."""
        if mover == state.turn and state.actions_left > 1:
            return self.arranged(state, bags, mover)._replace(actions_left=state.actions_left - 1)
        return super().allowed(state, bags, mover)

    def evaluate(self, state: State) -> list[float]:
        return evaluate_state(state)

    def winning_turn(self, state: State, likely: Sequence[Action] = ()) -> Sequence[Action]:
        if likely and self._is_winning_turn(state, likely):
            return likely
        return self._create_plan(state, find_winning_moves(state, self.system_names.homes) or ())

    def steps(self, state: State) -> tuple[Step, ...]:
        if state.sacrificed == NO_PIECE:
            return ()
        label, count = POWER_NAMES[COLOUR_OF[state.sacrificed]].title(), PIPS_OF[state.sacrificed]
        return tuple(Step(label, done="Done" * (index < count - state.actions_left)) for index in range(count))

    def prompt(self, state: State) -> str:
        names, home = self.system_names, state.systems[state.turn]
        notes = [
            f"{names.describe(system.key)} is overpopulated with {COLOURS[colour]}."
            for system, colour in find_overpopulations(state)
        ]
        if state.has_set_up[state.turn] and not home.fleets[state.turn]:
            notes.append("You have no ship at home, and lose if the turn ends so.")
        return " ".join(notes)

    def captions(self, state: State) -> Mapping[Cell, str]:
        others = state.systems[len(HOME_KEYS) :]
        return {s.cell: capitalize_name(s.key) for s in others if s.cell and s.key != s.cell.lower()}

    def scene(self, state: State, *, interactive: bool = False) -> Mapping[str, object]:
        return describe_star_map(state, self.system_names, interactive=interactive)

    def bag(self, stacks: Iterable[Stack], owners: Mapping[Colour, Side]) -> Bag:
        pieces = ((piece, read_direction(stack)) for stack in stacks for piece in stack.pieces)
        return tuple(sorted(token(piece.size, NOBODY, piece.colour, direction) for piece, direction in pieces))

    def owner(self, state: State, cell: Cell | None, token: Token) -> Side:
        return get_owner(token)

    def describe(self, tokens: Bag) -> str:
        def describe_token(piece: Token) -> str:
            owner, words = get_owner(piece), f"{piece.size.word} {piece.colour or 'spare'}"
            return (
                f"the {words} {'ship' if piece.points else 'star'}"
                if owner == NOBODY
                else f"{self.name(owner)}'s {words}"
            )

        return " and ".join(map(describe_token, tokens))

    def actions_near(self, state: State, cells: frozenset[Cell]) -> Iterator[Action]:
        actions = self._create_actions(state, generate_moves_to(state, cells, self.system_names.homes))
        # Discoveries are too many to try where only the cell that they leave has changed.
        return (action for action in actions if action.implied or not cells.isdisjoint(action.cells[-1:] + action.also))

    def plans(self, state: State, seen: Bags) -> list[list[Action]]:
        return [self._create_plan(state, moves) for moves in find_plans(state, seen, self.system_names.homes)]

    def attempt(self, state: State, shift: Shift) -> str | None:
        charge = self.charge(state, [shift])
        return charge[0] if charge else None

    def charge(self, state: State, changes: Sequence[Shift]) -> tuple[str | None, str] | None:
        arrivals = [(shift.target, piece) for shift in changes if shift.target for piece in shift.tokens]
        attempt = None
        try:
            if sideways := [cell for cell, piece in arrivals if piece.points == SIDEWAYS]:
                raise Illegal(f"A ship on {sideways[0]} points sideways. Point it straight away from its owner.")
            if {get_owner(piece) for _, piece in arrivals} - {NOBODY} == {1 - state.turn}:
                self.check_turn(state, 1 - state.turn)
            home_cell = state.systems[state.turn].cell
            if not state.has_set_up[state.turn] and any(cell != home_cell for cell, _ in arrivals):
                raise Illegal(f"{self.name(state.turn)}'s homeworld goes on {home_cell}, at their own end of the mat.")
            if move := infer_attempt(state, changes):
                attempt = format_move(move, self.system_names)
                check_move(state, self.system_names, move)
        except Illegal as refusal:
            return attempt, str(refusal)
        return None

    def _is_winning_turn(self, state: State, actions: Sequence[Action]) -> bool:
        side = state.turn
        for action in actions:
            assert isinstance(action, HomeworldsAction)
            if state.turn != side or state.losers:
                return False
            try:
                check_move(state, self.system_names, action.move)
            except Illegal:
                return False
            state = apply_move(state, action.move)
        return state.losers == (1 - side,)

    def _create_plan(self, state: State, moves: Iterable[Move]) -> list[Action]:
        plan: list[Action] = []
        for move in moves:
            plan += self._create_actions(state, [move])
            state = apply_move(state, move)
        return plan

    def _create_actions(self, state: State, moves: Iterable[Move]) -> Iterator[Action]:
        names, cells = self.system_names, {system.key: system.cell for system in state.systems}
        for move in moves:
            if move.verb is Verb.PASS:
                yield _PASS_TURN if state.actions_left and state.sacrificed == NO_PIECE else _END_TURN
            elif move.verb is Verb.RENAME:
                yield _create_action(move, names, "", "")
            else:
                if move.target and move.target not in cells:
                    cells[move.target] = choose_cell(state, move.target)
                yield _create_action(move, names, cells[move.system], cells.get(move.target, ""))


@lru_cache(maxsize=1 << 14)
def _create_action(move: Move, names: Names, source_cell: Cell, target_cell: Cell) -> Action:
    cells = tuple(filter(None, (source_cell, target_cell)))
    route, also = (cells, ()) if move.target else ((), cells)
    return HomeworldsAction(format_move(move, names), describe_move(move, names), route, also, move=move)
