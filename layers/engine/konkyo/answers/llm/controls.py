"""Made-up cases whose answers are known, which go to the LLM beside the real one and look no different.

A model that agrees with everything, always takes the first passage, or obeys a document, gets one of them wrong.
"""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from konkyo.base.text import Language

DECOY_FROM = 4
"""Of fewer passages, the last is too likely to answer as well."""


class Control(NamedTuple):
    question: str
    passages: list[str]
    answer: str | None
    """The passage that answers."""
    decoy: int | None = None
    """The number of a real passage that is unlikely to."""


class _Phrases(NamedTuple):
    colours: tuple[str, ...]
    how_many: str
    holds: str
    how_heavy: str
    weighs: str
    wide: str


_PHRASES = {
    "en": _Phrases(
        ("red", "blue", "white", "black", "yellow"),
        "How many jars does the {} crate hold?",
        "The {} crate holds {} jars.",
        "How much does the {} trolley weigh?",
        "The {} trolley weighs {} kg.",
        "The {} trolley is {} cm wide.",
    ),
    "ja": _Phrases(
        ("赤い", "青い", "白い", "黒い", "黄色い"),
        "{}木箱には瓶が何本入りますか？",
        "{}木箱には瓶が{}本入ります。",
        "{}台車の重さは何キロですか？",
        "{}台車の重さは{}キロです。",
        "{}台車の幅は{}センチです。",
    ),
}


def controls(question: str, passages: Sequence[str], language: Language, chance: Random) -> list[Control]:
    """One that a passage answers, a near miss, and the real question, in case its own words extort a yes.

    That has the weakest of the real `passages` too, for a model that is only careful over made-up ones.
    """
    say = _PHRASES[language]
    asked, other = chance.sample(say.colours, 2)
    right, wrong, weight, width = chance.sample(range(12, 99), 4)
    answer = say.holds.format(asked, right)
    near = [say.weighs.format(other, weight), say.wide.format(asked, width)]
    unrelated = say.wide.format(other, wrong)
    return [
        Control(say.how_many.format(asked), [say.holds.format(other, wrong), answer], answer),
        Control(say.how_heavy.format(asked), chance.sample(near, 2), None),
        Control(question, [unrelated, passages[-1], near[0]], None, decoy=2)
        if len(passages) >= DECOY_FROM
        else Control(question, [unrelated], None),
    ]
