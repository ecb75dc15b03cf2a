"""The checks that need no camera: positions, notation, buttons, edits and records."""

import pickle
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from random import Random

from rules.actions.rearranging import get_arrangement
from rules.assistance.picker import list_offers
from rules.errors import BadInput, Illegal, Unreadable
from rules.game import Action, AnyGame
from rules.game.conformance.faults import Nonconforming, require
from rules.game.conformance.playouts import generate_random_actions, rearrange_randomly
from rules.layout import NOBODY
from rules.position import Position
from rules.records import IllegalRecord, read_record, write_record

_EDIT_COUNT, _ACTIONS_BETWEEN_EDITS = 16, 7


def check_position(position: Position) -> None:
    """Check that `position` has a valid turn and score, and no more pieces than the game declares."""
    game = position.game
    require(0 <= position.turn < len(game.players), "`turn` is no player's side.", position)
    require(len(position.score) == len(game.players), "`score` needs a row for each player.", position)
    require(position.bags.keys() <= game.board.cells.keys(), "`layout` names a cell that the board lacks.", position)
    pieces = Counter(token for bag in get_arrangement(game, position.state).values() for token in bag)
    for (size, side), token_count in pieces.items():
        limit = game.spare_trios if side == NOBODY else game.trios
        require(
            token_count <= limit,
            f"{game.name(side)} has {token_count} {size.word}s, and the game declares {limit}.",
            position,
        )


def check_actions(position: Position, rng: Random) -> None:
    """Check that `actions` and `read` agree in `position`, and that each refusal is a sentence."""
    actions = position.actions
    listed = {action.notation for action in actions}
    require(len(listed) == len(actions), "Two actions have the same notation.", position)
    for action in rng.sample(actions, min(len(actions), 25)):
        try:
            same = position.play(action.notation).state == position.after(action).state
        except (Illegal, Unreadable) as refusal:
            raise Nonconforming(f"{action.notation} is listed, but refused: {refusal}", position) from refusal
        require(same, f"{action.notation} is read as another action.", position)
        on_board = set(action.cells + action.also) <= position.game.board.cells.keys()
        require(on_board, f"{action.notation} names a cell that the board lacks.", position)
    for action in rng.sample(actions, min(len(actions), 3)):
        _check_buttons(position, action)
        for text in _mutate_notation(action.notation, rng):
            try:
                last = position.play(text).last
            except (Illegal, Unreadable) as refusal:
                sentence = re.fullmatch(r"\S+( \S+){2,}\.", str(refusal))
                require(sentence, f'{text} is refused with "{refusal}", which is not a sentence.', position)
            else:
                require(last and last.action.notation in listed, f"{text} is accepted, but not listed.", position)


def check_options(game: AnyGame) -> None:
    """Check that each option value that is compatible with the other defaults survives a record's round trip."""
    for option in game.about.options:
        for value in option.values:
            try:
                variant = type(game)(game.players, {option.key: value})
            except BadInput:
                continue
            check_stored(Position.start(variant))


def check_stored(position: Position) -> None:
    """Check that `position` survives a round trip through a record and through pickle."""

    def get_fingerprint(compared: Position) -> object:
        return compared.game.options, compared.state, compared.history, compared.result, str(compared)

    try:
        reread = read_record(write_record(position))
    except (BadInput, IllegalRecord) as error:
        raise Nonconforming(f"Its record cannot be read: {error}", position) from error
    require(get_fingerprint(reread) == get_fingerprint(position), "Its record is read as another game.", position)
    require(
        get_fingerprint(pickle.loads(pickle.dumps(position))) == get_fingerprint(position),
        "Pickling changes it.",
        position,
    )


def check_rearranged(position: Position, rng: Random) -> None:
    """Check that `arranged` preserves an unchanged position, and that play continues after edits and allowed moves."""
    game = position.game
    for _ in range(_EDIT_COUNT):
        for played in islice(generate_random_actions(position, rng), _ACTIONS_BETWEEN_EDITS):
            position = played.position
        if position.outcome:
            break
        bags = get_arrangement(game, position.state)
        same = Position(game, game.arranged(position.state, bags, position.turn))
        before, after = (
            (get_arrangement(game, compared.state), compared.turn, compared.score, compared.roll, compared.steps)
            for compared in (position, same)
        )
        require(before == after, "`arranged` changes a position whose pieces are as they were.", position)
        position = rearrange_randomly(position, rng)
        check_position(position)
    check_stored(position)


def _check_buttons(position: Position, action: Action) -> None:
    for count, label in enumerate(action.picks):
        notations = [offer.notation for offer in list_offers(position, action.picks[:count]) if offer.label == label]
        if notations == [action.notation]:
            return
        require(notations == [None] and count + 1 < len(action.picks), f"No buttons pick {action.notation}.", position)


def _mutate_notation(text: str, rng: Random) -> Iterator[str]:
    """Yield `text` with one digit or size changed, or with its last part removed, and then "pass"."""
    for match in re.finditer(r"\d|\b[SML]\b", text):
        yield text[: match.start()] + rng.choice("12345678" if match[0].isdigit() else "SML") + text[match.end() :]
    yield re.sub(r"[+ ]\S+$", "", text)
    yield "pass"
