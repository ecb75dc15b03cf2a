"""A rendered game with chessmen, refereed by the real command. It needs the plug-in to be installed."""

import json

from companion_web.cli import main
from scripts.films.sample import SampleConfig, render_sample
from vision.synthetic.stand_ins import StandInKind

MOVES = ["e2e4", "d7d5", "e4d5", "g8f6", "f1b5", "c7c6", "g1f3", "c6b5", "e1g1"]


def test_rendered_game_gets_the_expected_verdicts(tmp_path, capsys):
    config = SampleConfig(
        "chess", stand_ins=StandInKind.CHESSMEN, seed=3, moves=MOVES, length=0, elevation=70, height=480
    )
    truth = render_sample(config, tmp_path / "chess.mp4")
    assert (
        main(
            [
                "watch",
                str(tmp_path / "chess.mp4"),
                "--game",
                "chess",
                "--players",
                "white,black",
                "--json",
                *truth["flags"],
            ]
        )
        == 0
    )
    lines = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    verdicts = [
        (line["verdict"], line["move"]) for line in lines if line["verdict"] not in ("ready", "unfinished", "end")
    ]
    assert verdicts == [(event["verdict"], event.get("move")) for event in truth["events"]]
    assert ("restored", None) in verdicts
