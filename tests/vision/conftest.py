import pytest

from vision.detection.eye import Eye


@pytest.fixture(scope="session")
def eye():
    return Eye()
