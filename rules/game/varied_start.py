"""For games that do not always start alike: players choose their places, or the pieces are laid out at random."""

from collections.abc import Hashable, Mapping, Sequence
from random import Random

from rules.game.core import Action, Core
from rules.reading import Reading


class VariedStart[State: Hashable](Core[State]):
    def chosen_starts(self) -> Sequence[Mapping[str, str]]:
        """Return the options of each start that players may choose, likeliest first, so that the table can show which.

        The board then needs no rotation to seat anyone, so its cells keep their printed names.
        """
        return ()

    def rotate_options(self, side: int) -> Mapping[str, str]:
        """Return the options that must change for each player to keep their place when `side` becomes the first."""
        return {}

    def shuffled(self, state: State, rng: Random) -> Action | None:
        """Return a random set-up action if the pieces have yet to be laid out, or None.

        It is the record's first line, and nobody's turn. Like a roll, it is not among `actions`.
        """
        return None

    def laid_out(self, state: State, reading: Reading) -> Action | None:
        """Return the set-up action that best matches `reading` if the pieces have yet to be laid out, or None."""
        return None
