import ast
from importlib import import_module
from pathlib import Path

import pytest

from konkyo.base.errors import BadInput
from konkyo.rules import packs
from konkyo.rules.compiled import Compiled
from konkyo.rules.examples import failures
from konkyo.rules.files import collect, read_rules
from konkyo.rules.lint import lint
from tests.rules.support import TODAY, rule, tried

SHIPPED = read_rules(
    collect([Path(__file__).with_name("clauses.yaml"), *(Path(f"pack:{p}") for p in packs.installed())])
)
RELEASE = {
    "action": "next",
    "start": "open",
    "ignore": "comment",
    "transitions": [
        {"at": "open", "event": "review", "to": "reviewed", "when": "reviewer != author"},
        {"at": "reviewed", "event": "ship", "to": "shipped"},
    ],
}


@pytest.mark.parametrize("compiled", [each.compiled for each in SHIPPED], ids=lambda each: each.rule.id)
def test_real_clauses_and_pack_rules_give_their_examples_verdicts(compiled):
    assert compiled.declared or len(compiled.rule.examples) >= 2
    assert [*failures(compiled, TODAY), *lint(compiled)] == []


@pytest.mark.parametrize("name", ["engineering", "finance", "hr", "legal"])
def test_a_pack_has_a_manifest_and_imports_only_the_pack_interface(name):
    assert packs.manifest(name).prompt in packs.guidance({"domain": (name.upper(),)}) != ""
    tree = ast.parse(Path(import_module(packs.installed()[name]).__file__).read_text())
    modules = {node.module for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)}
    assert {module for module in modules if module.startswith("konkyo")} <= {"konkyo.rules.packs"}


def test_an_installed_package_becomes_a_pack_with_no_change_to_the_engine(tmp_path, monkeypatch):
    (tmp_path / "sea-1.dist-info").mkdir()
    (tmp_path / "sea-1.dist-info/METADATA").write_text("Name: sea\nVersion: 1\n")
    (tmp_path / "sea-1.dist-info/entry_points.txt").write_text("[konkyo.packs]\nsea = sea_pack\n")
    (tmp_path / "sea_pack.py").write_text(
        "from konkyo.rules.packs import Function\n"
        "FUNCTIONS = {'metres': Function(lambda n: n * 1852, ('number',), 'number')}"
    )
    monkeypatch.syspath_prepend(tmp_path)
    caches = (packs.installed, packs.functions)
    try:
        [each.cache_clear() for each in caches]
        assert tried("sea.metres(miles) == 3704", {"miles": 2}).verdict == "ALLOW"
    finally:
        [each.cache_clear() for each in caches]


def banded(*rows):
    table = {"inputs": ["grade", "n"], "outputs": ["cap"], "rows": list(rows)}
    return rule("spent <= cap", table=table)


def test_a_table_never_picks_between_rows_that_disagree_and_lint_finds_them():
    faulty = banded(["a", "<= 10", 1], ["a", ">= 10, < 20", 2], ["a", "> 20", 3], ["b", "any", 9])
    assert [finding.message for finding in lint(Compiled(faulty))] == [
        "rows 1 and 2 overlap, so a case in both gets no value",
        "no row covers n = 20",
    ]
    verdicts = [tried(faulty, {"grade": "a", "n": n, "spent": 2}).verdict for n in (9, 10, 11, 20)]
    assert verdicts == ["DENY", "NEEDS_CONFIRMATION", "ALLOW", "NEEDS_CONFIRMATION"]
    assert tried(faulty, {"grade": "B", "spent": 2}).values == {"cap": "9"}


@pytest.mark.parametrize(
    "row", [["a", "4〜8", 1], ["a", "8時間以上", 1], ["a", "> 8, < 4", 1], ["a", None, 1], ["a", 1]]
)
def test_a_row_that_could_be_misread_is_refused(row):
    with pytest.raises(BadInput, match="table: row 1"):
        Compiled(banded(row))


@pytest.mark.parametrize(
    ("data", "verdict", "missing"),
    [
        ({"events": ["review", "comment"], "next": "ship", "reviewer": "b"}, "ALLOW", ()),
        ({"events": [], "next": "ship"}, "DENY", ()),
        ({"events": ["review"], "next": "ship", "reviewer": "a"}, "DENY", ()),
        ({"events": ["review"], "next": "review"}, "DENY", ()),
        ({"events": ["review"], "next": "ship"}, "NEEDS_CONFIRMATION", ("reviewer",)),
        ({"events": ["reveiw"], "next": "ship", "reviewer": "b"}, "NEEDS_CONFIRMATION", ("events",)),
        ({"next": "ship", "reviewer": "b"}, "NEEDS_CONFIRMATION", ("events",)),
    ],
)
def test_a_procedure_follows_the_events_so_far(data, verdict, missing):
    result = tried(rule(procedure=RELEASE), {"author": "a", **data})
    assert (result.verdict, result.missing) == (verdict, missing)
