"""What fine-tuning does before it needs PyTorch."""

import sys
from pathlib import Path

import pytest

from rules.errors import BadInput
from vision.labelled.labels import Labels
from vision.training import finetune


def make_image(name, game, reviewed=None):
    return Path(name), Labels(name, game=game, reviewed=reviewed)


def test_unreviewed_labels_are_left_out():
    images = [make_image("a", "1", True), make_image("b", "1", False), make_image("c", "2")]
    assert finetune.drop_unreviewed(images) == [images[0], images[2]]
    with pytest.raises(BadInput, match="unreviewed"):
        finetune.drop_unreviewed(images[1:2])


def test_whole_games_are_held_back():
    images = [make_image(f"{game}-{move}", str(game)) for game in range(4) for move in range(3)]
    training, test = finetune.split_by_game(images, seed=1)
    assert (len(training), len(test), len({labels.game for _, labels in test})) == (9, 3, 1)
    with pytest.raises(BadInput, match="only one"):
        finetune.split_by_game(images[:3], seed=1)


def test_a_missing_extra_is_named(monkeypatch, capsys, tmp_path):
    monkeypatch.setitem(sys.modules, "torch", None)
    monkeypatch.setattr(sys, "argv", ["finetune", str(tmp_path), "--out", str(tmp_path / "model")])
    assert finetune.main() == 2
    assert 'pip install -e ".[train]"' in capsys.readouterr().err
