"""What other code may know of the referee's state, beyond its position, table and notice."""

from dataclasses import dataclass

from rules.layout import Bags
from rules.observation import Observation
from rules.referee.adopting import is_only_edited
from rules.referee.eliminated import observe
from rules.referee.standing import Standing
from rules.referee.verdicts import Verdict


@dataclass(frozen=True)
class RefereeView:
    """A read-only view. Its properties keep their meaning however the state is stored."""

    _standing: Standing

    @property
    def observation(self) -> Observation | None:
        """The last reading as the accepted position sees it, or None if there has been none."""
        standing = self._standing
        return observe(standing.position, standing.reading) if standing.reading else None

    @property
    def seen(self) -> Bags | None:
        """The likeliest table, with hidden cells as the accepted position has them."""
        return observed.over(self._standing.position.bags) if (observed := self.observation) else None

    @property
    def pending_action_count(self) -> int:
        """How many tapped or rolled actions the table has not been seen to follow."""
        return self._standing.ahead

    @property
    def is_guiding(self) -> bool:
        """The players are being shown where the pieces go, as after a take-back or a computer's move."""
        return bool(self._standing.abandoned)

    @property
    def guided_from(self) -> Bags | None:
        """The last table that the pieces are being guided away from."""
        return self._standing.abandoned[-1] if self.is_guiding else None

    @property
    def is_table_behind(self) -> bool:
        """The table is known to lag behind the accepted position."""
        return self.is_guiding or self.pending_action_count > 0

    @property
    def objection(self) -> Verdict | None:
        """The `illegal` or `lost` verdict on a table that has not been put back."""
        return self._standing.fault.verdict if self._standing.fault else None

    @property
    def has_changed_since_objection(self) -> bool:
        fault, observed = self._standing.fault, self.observation
        return bool(fault and observed and observed.against(fault.seen))

    @property
    def has_timed_out(self) -> bool:
        """The notice has held for so long that `lost` is shown in its place."""
        return self._standing.lost is not None

    @property
    def is_due_player_unknown(self) -> bool:
        """The game was taken from the table, and whoever moves first was due."""
        standing = self._standing
        return any(line.turn != standing.position.turn and is_only_edited(line) for line in standing.others)

    @property
    def card_names(self) -> dict[int, str]:
        """What each card or domino has been taken for, by its serial; "" if it was no play."""
        return {serial: laid.name for serial, laid in self._standing.counted.items()}
