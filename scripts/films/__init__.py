"""Rendered games with untidy players, refereed by `pyramids watch` and marked. None is trained on."""
