"""The console rewords the server's messages by their English, so the two must not drift apart."""

import ast
import re

import pytest
from playwright.sync_api import expect

from konkyo.base import errors
from tests.browser.pages import ask, choose, go, press, word
from tests.support import ROOT

PACKAGE = ROOT / "layers/engine/konkyo"
ERRORS = {name for name, each in vars(errors).items() if isinstance(each, type)} | {"Aside"}
NEVER_IN_THE_CONSOLE = (
    # Commands, their files and the config.
    *("cli/", "sdk/", "api/server", "pipeline/config", "ingest/uploads", "answers/label_files", "replay/scenarios"),
    *("aws/account", "aws/deploy", "aws/health", "aws/parameters", "aws/sam", "aws/settings", "aws/stack"),
    *("audit/offline", "models/prepare", "models/llm/secrets", "rules/model_scores", "base/clock"),
    *("storage/local/__init__", "storage/local/archive", "contract/calibration", "contract/taboo"),
    # Requests that only another program can get wrong.
    *("api/dispatch", "api/rpc", "api/slack/events", "models/llm/chatting", "service/uploads", "service/originals"),
)
VALUE_ERRORS_ARE_SHOWN = ("contract/", "base/exact", "rules/")
FINDINGS = (
    *("audit/blob_check", "audit/catalog_check", "audit/checkpoints", "audit/checks", "audit/export", "audit/proving"),
    *("audit/sealing", "audit/sweep", "audit/tree", "rules/lint", "rules/asides", "rules/expressions/"),
    *("rules/totals", "rules/lookup", "rules/vocabulary", "sources/tools/connections", "sources/tools/outside"),
)
"""These return or yield their messages, so every sentence in them is taken for one."""
ENGLISH = re.compile(r"(?<![`\w])[A-Za-z']{2,} [a-z']+ [a-z']{2,}")
CODE = re.compile(r"`[^`]*`")
REWORD = """async all => {
    const {inUsersWords, reasonInUsersWords} = await import("./assets/lib/messages.js");
    return all.map(each => [inUsersWords(each), reasonInUsersWords(each)]);
}"""


def wording(node):
    """A string of the source, with 7 for each value."""
    parts = node.values if isinstance(node, ast.JoinedStr) else [node]
    return "".join(part.value if isinstance(part, ast.Constant) else "7" for part in parts)


def is_text(node):
    return isinstance(node, ast.JoinedStr) or (isinstance(node, ast.Constant) and isinstance(node.value, str))


def texts(node):
    """The whole strings under a node, but for docstrings."""
    if is_text(node):
        yield wording(node)
    elif not (isinstance(node, ast.Expr) and is_text(node.value)):
        for child in ast.iter_child_nodes(node):
            yield from texts(child)


def raised(name, tree):
    """The messages of a module's errors, written in place or under a name."""
    kinds = ERRORS | ({"ValueError"} if name.startswith(VALUE_ERRORS_ARE_SHOWN) else set())
    nodes = list(ast.walk(tree))
    for call in nodes:
        if isinstance(call, ast.Call) and getattr(call.func, "id", "") in kinds and call.args:
            given = getattr(call.args[0], "id", None)
            named = (each for each in nodes if isinstance(each, ast.Assign) and given)
            values = [each.value for each in named if getattr(each.targets[0], "id", "") == given]
            yield from map(wording, filter(is_text, (call.args[0], *values)))


@pytest.fixture(scope="module")
def modules():
    return {path.relative_to(PACKAGE).as_posix(): ast.parse(path.read_text()) for path in PACKAGE.rglob("*.py")}


def test_every_listed_wording_is_still_in_the_source(visit, modules):
    source = "\n".join(wording(node) for tree in modules.values() for node in ast.walk(tree) if is_text(node))
    listed = visit().evaluate("""async () => {
        const read = (name) => import(`./assets/strings/messages/${name}.js`);
        const [{MESSAGES, WORDS}, reasons, theirs] = await Promise.all(["index", "reasons", "validation"].map(read));
        return Object.keys({...MESSAGES, ...WORDS, ...reasons.default}).filter(each => !(each in theirs.default));
    }""")
    pieces = (piece for each in listed for piece in re.split(r"{}|[.,] (?:not )?", each))
    gone = [piece for piece in pieces if piece.strip(" .") not in source]
    assert not gone, "\n".join(gone)


def test_every_error_and_finding_that_the_console_can_show_has_japanese(visit, modules):
    """To mend a failure, add the wording to console/assets/strings/messages."""
    shown = {name: tree for name, tree in modules.items() if not name.startswith(NEVER_IN_THE_CONSOLE)}
    said = {each for name, tree in shown.items() for each in raised(name, tree)}
    said |= {each for name, tree in shown.items() if name.startswith(FINDINGS) for each in texts(tree)}
    sentences = sorted(each for each in said if ENGLISH.search(each) and not each.startswith((" ", ",")))
    assert len(sentences) > 300
    reworded = visit(locale="ja-JP").evaluate(REWORD, sentences)
    left = [ways[0] for ways in reworded if all(ENGLISH.search(CODE.sub("", each)) for each in ways)]
    assert not left, "\n".join(left)


@pytest.mark.parametrize(
    ("locale", "reason", "shown"),
    [
        ("ja-JP", "R-1: hours 52 > 45; needs permit (and 2 more)", "R-1: hours 52 > 45; 要確認: permit （ほか 2 件）"),
        ("ja-JP", "R-1: hours: text, not number", "R-1: hours: 数値が必要ですが、文字列です"),
        ("ja-JP", 'a person must confirm: "Care; needs skill."', "担当者の確認が必要です:「Care; needs skill.」"),
        ("ja-JP", 'note "a: needs b; needs c" != "d"', 'note "a: needs b; needs c" != "d"'),
        ("en-GB", "R-1: 時間 52 > 45; 要確認: 協定", "R-1: 時間 52 > 45; needs 協定"),
    ],
)
def test_a_reason_is_reworded_but_for_its_figures_and_the_users_own_text(visit, locale, reason, shown):
    assert visit(locale=locale).evaluate(REWORD, [reason])[0][1] == shown


def test_a_verdicts_reasons_are_japanese_on_screen_and_english_on_record(visit, site):
    checked = site.evaluate({"hours": 80, "fenders": "some"})
    assert "needs has_permit" in checked["reason"]
    card = visit(f"traces/{checked['trace_id']}", locale="ja-JP").locator("article")
    expect(card).to_contain_text("fenders: 数値が必要ですが、文字列です")
    expect(card).not_to_contain_text("needs")


def test_what_lint_finds_in_a_draft_is_japanese(visit, site):
    name = site.add_rule()
    table = {"inputs": ["grade"], "outputs": ["limit"], "rows": [["< 5", 1], [">= 3", "high"]]}
    rule = {"id": name, "statement": "A limit by grade.", "table": table, "expression": "amount <= limit"}
    site.post("rules/drafts", {"rule": rule})
    page = visit(f"rules/{name}", locale="ja-JP")
    expect(page.get_by_text('limit の列に、数値（1）と文字列（"high"）が混在しています。')).to_be_visible()
    expect(page.get_by_text("1行目と2行目の条件が重なっており")).to_be_visible()
    site.post("rules/reject", {"rule_id": name})


def test_the_notes_on_a_sheets_rows_are_japanese_on_screen_and_in_the_saved_file(visit, site):
    page = visit(locale="ja-JP")
    choose(go(page, f"check?domain={site.add_rule()}"), {"lifts.csv": "lift,tonnes\nA,5\nB,6\n合計,12\n"})
    note = "合計の行のようですが、上の行の合計と一致しません。"
    expect(page.locator(".checked")).to_contain_text(note)
    with page.expect_download() as saved:
        press(page, word(page, "check.save.csv"))
    assert note in saved.value.path().read_text(encoding="utf-8-sig")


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
