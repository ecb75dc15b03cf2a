"""The lobby's answer to "What can I play?"."""

from dataclasses import asdict

import msgspec

from companion_web.json_types import Json
from companion_web.play.inventory import Inventory, plan_game
from rules.games import GAMES


def describe_playable_games(inventory: Inventory | None) -> Json:
    """Return `inventory` and a plan for each game: playable ones first, and the published ones ahead among those."""
    if inventory is None:
        return {"inventory": None, "games": []}
    plans = [(kind.about, plan_game(kind, inventory)) for kind in GAMES.values()]
    plans.sort(key=lambda item: (bool(item[1].missing), not item[0].published))
    return {
        "inventory": msgspec.to_builtins(inventory),
        "games": [{"id": about.id, **asdict(plan)} for about, plan in plans],
    }
