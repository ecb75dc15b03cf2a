"""Samples pyramid sets and dice from a wider range than any one shop sells, for training."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from rules.pieces import Colour
from vision.synthetic.dice import DieMake, lightning_die, numeral_die, pip_die
from vision.synthetic.things import PLASTICS, PyramidSet

_PLASTICS = PLASTICS | {
    Colour.RED: (354, 0.92, 0.86, 11),
    Colour.YELLOW: (55, 0.78, 0.92, 9),
    Colour.GREEN: (135, 0.8, 0.62, 24),
    Colour.BLUE: (226, 0.82, 0.74, 12),
    Colour.CYAN: (191, 0.74, 0.85, 14),
    Colour.PINK: (326, 0.54, 0.95, 12),
}


def sample_pyramid_set(rng: Generator) -> PyramidSet:
    """Return a set with random walls, dye, polish, tips and nesting depth."""
    base = PyramidSet.random(rng, _PLASTICS)
    evenness, gloss = float(np.clip(rng.uniform(-0.7, 1.5), 0, 1)), np.exp(rng.normal(-0.1, 0.35))
    dye_depth, sharpness = 1 + evenness * rng.uniform(0, 0.5), rng.choice([0.2, 1, 1, 1.4])
    tip_cut = rng.uniform(0.8, 2.8) * (rng.random() < 0.5)
    edge_loss = rng.uniform(0, 0.55) * (rng.random() < 0.55)
    reflection_tint = float(np.clip(rng.uniform(-0.4, 1.6), 0, 1))
    waviness = rng.uniform(0, 0.05) * (rng.random() < 0.6)
    is_painted = rng.random() < 0.04
    plastics = {
        colour: replace(
            plastic,
            colour=plastic.colour ** (dye_depth if plastic.translucent else 1),
            translucent=plastic.translucent and (colour is Colour.CLEAR or not is_painted),
            gloss=plastic.gloss * gloss,
            bevel=max(plastic.bevel * sharpness, tip_cut * 0.2),
            evenness=evenness,
            edge_loss=edge_loss,
            reflection_tint=reflection_tint,
            waviness=waviness,
        )
        for colour, plastic in base.plastics.items()
    }
    rise = rng.uniform(9, 13.5) if rng.random() < 0.25 else base.rise
    return PyramidSet(plastics, rise, base.pips, base.wall * rng.uniform(0.6, 1.05), tip_cut)


def sample_die_make(rng: Generator) -> DieMake:
    """Return a Lightning, numeral or pip die, with plain white and well-rounded ones over-represented."""
    draw = rng.random()
    if draw < 0.22:
        return lightning_die(rng) if draw < 0.14 else numeral_die(rng)
    corner = rng.uniform(1.25, 1.48) if rng.random() < 0.2 else None
    return pip_die(rng, "white" if rng.random() < 0.15 else "", corner)
