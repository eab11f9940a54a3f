"""The console rewords the server's messages by their English, so the two must not drift apart."""

import ast
import re

import pytest
from playwright.sync_api import expect

from tests.browser.pages import ask, choose
from tests.support import ROOT

PACKAGE = ROOT / "layers/engine/konkyo"
JAPANESE = re.compile("[ぁ-ヶ]")


def wording(node):
    """A string of the source, with 7 for each value."""
    parts = node.values if isinstance(node, ast.JoinedStr) else [node]
    return "".join(part.value if isinstance(part, ast.Constant) else "7" for part in parts)


def is_text(node):
    return isinstance(node, ast.JoinedStr) or (isinstance(node, ast.Constant) and isinstance(node.value, str))


@pytest.fixture(scope="module")
def nodes():
    return [(path, node) for path in PACKAGE.rglob("*.py") for node in ast.walk(ast.parse(path.read_text()))]


def test_every_listed_wording_is_still_in_the_source(visit, nodes):
    source = "\n".join(wording(node) for _, node in nodes if is_text(node))
    listed = visit().evaluate("""async () => {
        const {MESSAGES, VALIDATION} = await import("./assets/strings/messages.js");
        return Object.keys(MESSAGES).filter(each => !(each in VALIDATION));
    }""")
    pieces = (piece for each in listed for part in each.split("{}") for piece in part.split(". "))
    assert [piece for piece in pieces if piece.strip(" .") not in source] == []


def test_every_error_of_a_files_reader_has_japanese(visit, nodes):
    raised = [
        wording(node.args[0])
        for path, node in nodes
        if path.is_relative_to(PACKAGE / "ingest") and path.stem != "uploads" and isinstance(node, ast.Call)
        if getattr(node.func, "id", "") in ("BadInput", "NoText", "TooLarge") and is_text(node.args[0])
    ]
    own = [each for each in raised if len(each.split()) > 4]
    reword = "async all => all.map((await import('./assets/lib/messages.js')).inUsersWords)"
    assert len(own) > 20
    assert [each for each in visit(locale="ja-JP").evaluate(reword, own) if not JAPANESE.search(each)] == []


@pytest.mark.parametrize(
    ("locale", "too_long", "empty"),
    [
        ("en-GB", "Your question: Shorten this to 2000 characters", "b.md: the file has no text to load."),
        ("ja-JP", "質問内容: 2000 文字以内にしてください", "b.md: 読み込める文章がありません。"),
    ],
    ids=["en", "ja"],
)
def test_a_field_and_a_file_at_fault_are_named_in_the_users_words(visit, locale, too_long, empty):
    page = visit(locale=locale)
    ask(page, "x" * 2001)
    expect(page.get_by_role("alert")).to_contain_text(too_long)
    page = choose(visit("knowledge", locale=locale), {"b.md": ""})
    expect(page.get_by_role("alert")).to_contain_text(empty)
