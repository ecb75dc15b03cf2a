from unittest.mock import patch

import pytest

from rules.boards import BOARDS
from rules.games import GAMES


@pytest.fixture
def scratch_registry():
    """Yield the registry, and afterwards remove the games and boards that the test added."""
    GAMES.load_plugins()
    with patch.dict(GAMES._kinds), patch.dict(BOARDS):
        yield GAMES
