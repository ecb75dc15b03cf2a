"""Every game, by its id. A built-in game is a module here and an entry in the list; the others are plug-ins."""

from rules.boards import BOARDS
from rules.errors import BadInput
from rules.game import AnyGame
from rules.games.chain_reaction import ChainReaction
from rules.games.courier import Courier
from rules.games.draughts import Draughts
from rules.games.expedition import Expedition
from rules.games.extinction import Extinction
from rules.games.forge import Forge
from rules.games.homeworlds import Homeworlds
from rules.games.martian_chess import MartianChess
from rules.games.pikemen import Pikemen
from rules.games.registry import Registry
from rules.games.rose import Rose
from rules.games.sandships import Sandships
from rules.games.senet import Senet
from rules.games.tarot_ludo import TarotLudo
from rules.games.ur import Ur
from rules.games.volcano import Volcano
from rules.text.notation import normalize_notation

_BUILT_IN_GAMES: list[type[AnyGame]] = [
    Extinction,
    Sandships,
    Draughts,
    Courier,
    Senet,
    Ur,
    Rose,
    TarotLudo,
    Forge,
    ChainReaction,
    Expedition,
    Homeworlds,
    MartianChess,
    Volcano,
    Pikemen,
]
GAMES = Registry(_BUILT_IN_GAMES, BOARDS)


def find_game(name: str) -> type[AnyGame]:
    """Return the class of the game whose id or title is `name`. Raises BadInput."""
    if normalize_notation(name) in GAMES:
        return GAMES[normalize_notation(name)]
    for game_class in GAMES.values():
        if normalize_notation(name) == normalize_notation(game_class.about.title):
            return game_class
    unknown = f'There is no game called "{name}". Choose from {", ".join(GAMES)}.'
    raise BadInput(" ".join([unknown, *GAMES.load_plugins()]))
