import pytest

from tests.identity.support import open_site


@pytest.fixture
def site(tmp_path):
    with open_site(tmp_path) as opened:
        yield opened
