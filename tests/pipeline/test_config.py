import pytest

from konkyo.base.errors import BadInput
from konkyo.pipeline.config import Config

BAN = "taboo:\n  rules:\n    - {id: merger, description: Ask legal, phrases: [合併の計画について, no, 007]}\n"


def read(tmp_path, text, encoding="utf-8"):
    (path := tmp_path / "konkyo.yaml").write_bytes(text.encode(encoding))
    return Config.read(path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932"])
def test_words_stay_as_written_however_the_file_was_saved(tmp_path, encoding):
    assert list(read(tmp_path, BAN, encoding).taboo.rules[0].phrases) == ["合併の計画について", "no", "007"]


@pytest.mark.parametrize("text", ["", "# Nothing yet\n", "---\n"])
def test_an_empty_file_gives_the_defaults(tmp_path, text):
    assert read(tmp_path, text) == Config()


@pytest.mark.parametrize(
    ("rest", "problem"),
    [("taboo: {}\n", "line 4: `taboo` is there twice"), ("---\ntaboo: {}\n", "more than one"), ("a: [", "not valid")],
)
def test_a_ban_is_never_lost_to_a_later_part_of_the_file(tmp_path, rest, problem):
    with pytest.raises(BadInput, match=problem):
        read(tmp_path, BAN + rest)
