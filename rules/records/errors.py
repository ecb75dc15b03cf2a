"""The error for a record that breaks the rules."""


class IllegalRecord(Exception):
    """A record that breaks the rules, or has a line that is no action. Lines count from 1."""

    def __init__(self, line: int, reason: str) -> None:
        super().__init__(f"Line {line}: {reason}")
        self.line = line
        self.reason = reason

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.line, self.reason), vars(self)
