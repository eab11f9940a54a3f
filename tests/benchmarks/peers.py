"""Beside other engines: python -m tests.benchmarks peers [rules] [indexing]

`rules` needs asteval and zen-engine: pip install --target /tmp/peers asteval zen-engine, and PYTHONPATH=/tmp/peers.
"""

import csv
import random
import statistics
import sys
import tempfile
import time
from datetime import date
from pathlib import Path

from konkyo.base.exact import read
from konkyo.contract.rule_definition import Rule
from konkyo.rules.judging import Findings
from konkyo.rules.reasons import results_of
from konkyo.rules.ruleset import RuleIndex, RuleSet, Term
from konkyo.rules.values import facts_of
from konkyo.rules.verdicts import combine
from tests.benchmarks.exams_peer import peer
from tests.benchmarks.inputs import BASES, EXPENSE, limits, passages_of, rules
from tests.support import server

SIZES = (1, 100, 1000, 10_000)
SHAPES = {"threshold": "amount", "arithmetic": "price * count + 0.5"}
TODAY = date(2026, 1, 1)
ROUNDS = 7


def expressions(count, shape):
    return [f'event_type != "expense" or {shape} <= {limit} or approved' for limit in limits(count)]


def in_scope(count, shape):
    terms = [Term(rule=Rule.checked(fields), revision=1) for fields in rules(count, shape)]
    return RuleIndex(RuleSet(terms=terms)).select(None, TODAY)


def with_konkyo(count, shape):
    scope, data = in_scope(count, shape), read(EXPENSE)
    return lambda: combine(scope.decide(facts_of(data, TODAY)))[0] == "ALLOW"


def with_reasons(count, shape):
    scope, data = in_scope(count, shape), read(EXPENSE)

    def decide():
        facts = facts_of(data, TODAY)
        return results_of(scope, facts, Findings(marks=scope.decide(facts)))[0].verdict == "ALLOW"

    return decide


def with_asteval(count, shape):
    import asteval

    interpreter = asteval.Interpreter(minimal=True)
    trees = [interpreter.parse(text) for text in expressions(count, shape)]

    def decide():
        interpreter.symtable.update(EXPENSE)
        return False not in [interpreter.run(tree) for tree in trees]

    return decide


def with_zen(count, shape):
    import zen

    compiled = [zen.compile_expression(text) for text in expressions(count, shape)]
    return lambda: False not in [each.evaluate(EXPENSE) for each in compiled]


def with_zen_text(count, shape):
    import zen

    texts = expressions(count, shape)
    return lambda: False not in [zen.evaluate_expression(text, EXPENSE) for text in texts]


def with_zen_array(count, shape):
    import zen

    compiled = zen.compile_expression(f"[{', '.join(expressions(count, shape))}]")
    return lambda: False not in compiled.evaluate(EXPENSE)


def microseconds(decide, repeats):
    start = time.process_time()
    for _ in range(repeats):
        decide()
    return 1e6 * (time.process_time() - start) / repeats


def compare(name, shape):
    engines = (with_konkyo, with_asteval, with_zen_text, with_zen, with_zen_array, with_reasons)
    print(f"{name:>10}", *(f"{engine.__name__.removeprefix('with_'):>10}" for engine in engines))
    for count in SIZES:
        deciders = [engine(count, shape) for engine in engines]
        assert {decide() for decide in deciders} == {count < 10}, "the engines disagree"
        # In turns, so that a busy moment falls on all of them alike.
        rounds = [[microseconds(decide, max(2, 5000 // count)) for decide in deciders] for _ in range(ROUNDS)]
        print(f"{count:>10,}", *(f"{statistics.median(times):>10,.1f}" for times in zip(*rounds, strict=True)))


def rule_engines():
    print("Microseconds of processor time a decision, by number of rules")
    for each in SHAPES.items():
        compare(*each)


def indexing():
    """From the start of each server until it is ready, with two whole passages of the handbooks and with 1,000."""
    pool = [passage for base in sorted(BASES.glob("*_??")) for passage in passages_of(base.name)]
    few = [pool[0], next(each for each in pool if "。" in each.content)]
    for passages in (few, random.Random(1).sample(pool, 1000)):
        with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as data:
            with Path(folder, "rows.csv").open("w", encoding="utf-8", newline="") as file:
                rows = ((number, each.headings[-1], each.content) for number, each in enumerate(passages))
                csv.writer(file).writerows([("id", "title", "content"), *rows])
            ours = server(data, "--knowledge", folder, KONKYO_MODELS="local")
            for name, starting in (("Konkyo", ours), ("Haystack", peer(Path(folder), reader=False))):
                start = time.perf_counter()
                with starting:
                    print(f"{name}, {len(passages):,} passages: {time.perf_counter() - start:.1f} s", flush=True)


if __name__ == "__main__":
    for chosen in sys.argv[1:] or ("rules", "indexing"):
        {"rules": rule_engines, "indexing": indexing}[chosen]()
