"""A subject's values in the rules' own words: aliases and spacing resolved, and whatever nothing names found out."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

from konkyo.rules.compiled import Compiled
from konkyo.rules.declarations import Declared
from konkyo.rules.values import TODAY, Facts, Text, Unknown, shown

MAX_UNNAMED_CHARS = 200

Named = Mapping[str, Collection[str]]
"""By fact, the values that are named, without their spaces."""


def named_by(rules: Iterable[Compiled]) -> Named:
    named: dict[str, set[str]] = defaultdict(set)
    for rule in rules:
        for mention in rule.mentions:
            named[mention.fact].update(map(Text.unspaced, mention.literals))
        if rule.declared:
            named[rule.declared.fact].update(rule.declared.values)
    return named


class Vocabulary:
    def __init__(
        self, rules: Sequence[Compiled], declarations: Sequence[Declared], elsewhere: Callable[[], Named] = dict
    ) -> None:
        """`elsewhere` is what the rules of every scope name."""
        self._elsewhere = elsewhere
        self._declared: dict[str, list[Declared]] = defaultdict(list)
        for each in declarations:
            self._declared[each.fact].append(each)
        compared: dict[str, set[frozenset[Text]]] = defaultdict(set)
        closed: set[str] = set()
        for rule in rules:
            for fact, literals, _ in rule.mentions:
                declared = self._declared.get(fact, ())
                if literals or declared:
                    compared[fact].add(literals)
                if rule.rule.binding and (fact in rule.sorts_by or any(each.values for each in declared)):
                    closed.add(fact)
        self._closed = closed - {each.fact for each in declarations if each.open}
        self._spellings = {fact: _spellings(compared[fact], self._declared.get(fact, ())) for fact in sorted(compared)}
        self._paired = sorted({fact for rule in rules for fact in rule.paired})

    def choices(self) -> dict[str, list[str]]:
        """The values that a form may offer for each fact."""
        found = {
            fact: {each.written for each in spellings.values() if each} for fact, spellings in self._spellings.items()
        }
        return {fact: sorted(values) for fact, values in found.items() if values}

    def read(self, facts: Facts) -> dict[str, str]:
        """Rewrites the facts. Gives each one's value that nothing names, if it has one."""
        unnamed: dict[str, str] = {}
        same: dict[str, Text] = {}

        def resolve(fact: str, value: Any) -> Any:
            for declared in self._declared.get(fact, ()):
                if (fault := declared.fault(value, facts[TODAY])) is not None:
                    return fault
            if type(value) is not Text:
                listed = any(each.values for each in self._declared.get(fact, ()))
                if listed and fact in self._closed and shown(value) not in self._spellings[fact]:
                    unnamed.setdefault(fact, shown(value))
                return value
            if (key := value.unspaced()) not in self._spellings[fact]:
                if fact in self._closed and key not in self._elsewhere().get(fact, ()):
                    unnamed.setdefault(fact, value.written.strip()[:MAX_UNNAMED_CHARS])
                return value
            if (meant := self._spellings[fact][key]) is None:
                return Unknown((fact,), (f"{fact}: rules and declarations disagree on what {shown(value)} stands for",))
            if fact in self._paired:
                same[key] = same[meant.unspaced()] = meant
            return value.taken_as(meant)

        def unify(fact: str, value: Any) -> Any:
            """山田 太郎 does not approve what 山田太郎 asked for."""
            if type(value) is not Text or (key := value.unspaced()) in self._spellings.get(fact, ()):
                return value
            return value.taken_as(same.setdefault(key, value))

        for change, names in ((resolve, self._spellings), (unify, self._paired)):
            for fact in names:
                _rewrite(facts, fact, partial(change, fact))
        return unnamed


def _spellings(comparisons: Iterable[frozenset[Text]], declarations: Iterable[Declared]) -> dict[str, Text | None]:
    """For each way of writing a value, the one that every comparison which knows the value accepts, if there is one."""
    meanings: dict[str, str | None] = {}
    declared: dict[str, Text] = {}
    for each in declarations:
        declared |= each.values
        for alias, value in each.meanings.items():
            meanings[alias] = value if meanings.get(alias, value) == value else None
    accepted: dict[str | None, set[Text]] = {}
    for literals in comparisons:
        alike: dict[str | None, set[Text]] = defaultdict(set)
        for text in literals:
            alike[meanings.setdefault(text.unspaced(), text.unspaced())].add(text)
        for meaning, texts in alike.items():
            accepted[meaning] = accepted.get(meaning, texts) & texts
    chosen = declared | {meaning: min(texts, default=None) for meaning, texts in accepted.items() if meaning}
    return {alias: chosen[meaning] if meaning else None for alias, meaning in meanings.items()}


def _rewrite(holder: Any, path: str, change: Callable[[Any], Any]) -> Any:
    """The value at a path is changed in place, in every item of any list on the way."""
    if type(holder) is list:
        return [_rewrite(item, path, change) for item in holder]
    if type(holder) is not dict:
        return holder if path or holder is None else change(holder)
    name, _, rest = (path, "", "") if path in holder else path.partition(".")
    if name in holder:
        holder[name] = _rewrite(holder[name], rest, change)
    return holder
