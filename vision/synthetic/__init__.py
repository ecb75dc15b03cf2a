"""Renders of tables, with exact labels: what the eye is trained on. Needs the `render` extra."""
