import av
import numpy as np
import pytest

from scripts.films.camera_faults import CAMERA_FAULTS
from scripts.films.disturbances import SceneGeometry
from scripts.films.encoding import write_video

CORNERS = np.array([(30, 80), (130, 80), (120, 10), (40, 10)], float)


@pytest.mark.parametrize("name", CAMERA_FAULTS)
def test_fault_alters_frames_and_every_frame_is_written_at_its_own_size(tmp_path, name):
    rng = np.random.default_rng(1)
    apply_fault = CAMERA_FAULTS[name](SceneGeometry((160, 90), CORNERS, 1.0, rng))
    image = rng.integers(40, 220, (90, 160, 3), np.uint8)
    frames = [apply_fault(image, index / 4) for index in range(60)]
    assert not all(np.array_equal(frame, image) for frame in frames)
    assert write_video(tmp_path / "a.mp4", frames, 4) == 60
    with av.open(tmp_path / "a.mp4") as container:
        decoded = [((frame.height, frame.width), frame.time) for frame in container.decode(video=0)]
    assert decoded == [(frame.shape[:2], index / 4) for index, frame in enumerate(frames)]
