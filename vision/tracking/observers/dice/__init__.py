"""Rolls as events. Dice may land anywhere in the view, and each is read as soon as it has itself come to rest."""
