import json

import pytest

from konkyo.base.canonical import canonical
from tests.support import shared


@pytest.mark.parametrize("name", ["arrays", "french", "structures", "unicode", "values", "weird"])
def test_rfc_8785_vectors(name):
    folder = shared("data/jcs_rfc8785")
    value = json.loads((folder / "input" / f"{name}.json").read_bytes())
    assert canonical(value) == (folder / "output" / f"{name}.json").read_bytes()
