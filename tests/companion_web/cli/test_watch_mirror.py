import numpy as np
import pytest

from companion_web.cli import main
from companion_web.play.session import Session
from scripts.films.encoding import write_video


@pytest.mark.parametrize(("flags", "white_column"), [([], 0), (["--mirror"], -1)])
def test_mirror_flag_flips_every_frame_before_it_is_judged(tmp_path, monkeypatch, flags, white_column):
    image, judged = np.zeros((48, 64, 3), np.uint8), []
    image[:, :16] = 255
    write_video(tmp_path / "a.mp4", [image] * 3, 10)
    monkeypatch.setattr(Session, "on_frame", lambda _, frame_image, time: judged.append(frame_image) or [])
    main(["watch", str(tmp_path / "a.mp4"), "--game", "extinction", *flags])
    assert [frame_image[:, white_column].min() > 200 for frame_image in judged] == [True] * 3
