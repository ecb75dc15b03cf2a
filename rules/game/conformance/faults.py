"""The error that a failed conformance check raises."""

from rules.position import Position


class Nonconforming(AssertionError):
    """A game does not do what the referee, the page or records need of it."""

    def __init__(self, message: str, position: Position) -> None:
        recent = ", ".join(played.action.notation for played in position.since(max(position.length - 8, 0)))
        location = f"after {position.length} actions, lately {recent}" if recent else "at the start"
        super().__init__(f"{position.game.about.title} for {len(position.game.players)}, {location}: {message}")
        self.position = position
        """Print it, or write it as a record."""


def require(condition: object, message: str, position: Position) -> None:
    """Raise Nonconforming with `message` and `position` unless `condition` is true."""
    if not condition:
        raise Nonconforming(message, position)
