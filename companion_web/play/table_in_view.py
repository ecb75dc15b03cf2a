"""The camera's view of the table, in the game's cell names."""

from companion_web.play.session import Session
from rules.layout import Bags
from rules.referee import observe
from rules.text.phrases import join_words


def get_seen_table(session: Session) -> Bags | None:
    """Return the last table that was read, with occluded cells filled from the position, or None."""
    if not (session.camera and session.setting_up):
        return session.referee.seen
    position, reading = session.position, session.camera.reading and session.seating.for_game(session.camera.reading)
    return observe(position, reading).over(position.bags) if reading else None


def describe_covered_cells(session: Session) -> str:
    """Return a message about the cells that have been occluded for some time, or an empty string."""
    cells = [session.seating.game_cell(cell) for cell in session.camera.tracker.view.hidden] if session.camera else []
    it = "it" if len(cells) == 1 else "them"
    return f"The camera cannot see {join_words(cells)}. Move whatever covers {it}." if cells else ""
