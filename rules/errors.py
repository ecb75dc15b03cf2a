"""The errors for input that cannot be used and for actions that the rules refuse."""


class BadInput(Exception):
    """Input that cannot be used. The message is for people: it names the cause and the fix."""


class Illegal(Exception):
    """An action that the rules refuse. The message names the rule, in players' words."""


class Unreadable(BadInput):
    """Text that is not an action in this game's notation."""
