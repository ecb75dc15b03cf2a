"""Help for players at the page: buttons for actions, corrections, and lessons."""
