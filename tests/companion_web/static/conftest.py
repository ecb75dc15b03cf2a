import pytest

from companion_web.web.serving import serving
from tests.companion_web.static.test_page import FAKE_CAMERA
from tests.companion_web.static.test_page_prompts import PHONE


@pytest.fixture
def page(companion, browse):
    """The page at phone size, in a browser that has a fake camera."""
    with serving(companion, 0) as address:
        yield browse(address, *FAKE_CAMERA, size=PHONE)
