"""The kind of answer that a question asks for, and whether a text holds one."""

import re
from typing import Literal

from konkyo.base.text import fold
from konkyo.language.numbers import UNIT, Quantity, quantities_in, unit_in

Wants = Literal[
    "money",
    "duration",
    "frequency",
    "time",
    "share",
    "number",
    "code",
    "person",
    "place",
    "reason",
    "method",
    "yes_no",
    "other",
]


_ASKED_UNIT = re.compile(rf"(?:何|how many (?:\w+ )??|\bin (?=dollars|euros|yen|pounds|miles|kilo))(?:{UNIT})")
_MONEY = frozenset({"yen", "dollar", "euro", "pound", "cent"})
IMPLIED = {"price": _MONEY, "料金": _MONEY, "hours": frozenset({"clock"}), "percent": frozenset({"percent"})}
"""Words that go without saying beside these units."""
_DURATION = frozenset({"second", "minute", "hour", "day", "week", "month", "year"})
_ANSWERING_UNITS: dict[Wants, frozenset[str]] = {
    "money": _MONEY | {"percent"},
    "duration": _DURATION | {"age", "km", "mile", "metre"},
    "frequency": _DURATION | {"times"},
    "time": _DURATION | {"clock", "date", "age"},
    "share": frozenset({"percent"}),
    "code": frozenset(),
}
# Answers of each kind that hold no number.
_ANSWERING_WORDS: dict[Wants, re.Pattern[str]] = {
    "money": re.compile(r"無料|無償|実費|全額|半額|\bfree\b|no charge|\bfull(?:y| cost| pay)|\bhalf\b"),
    "duration": re.compile(
        r"半年|[翌前当][日週月年]|永久|\b(?:an?|few|several) (?:hour|day|week|month|year)|unlimited"
        r"|indefinite|centur|decade"
    ),
    "code": re.compile(r"\d{3}"),
    "frequency": re.compile(
        r"半年|半期|毎[日週月年]|\b(?:an?|each|every|per) (?:hour|day|week|month|quarter|year)\b"
        r"|\b(?:daily|weekly|monthly|quarterly|annual|yearly|once|twice)"
    ),
    "time": re.compile(
        r"[前当翌末][日週月年]|[月年]末|曜|事前|速やか|直ちに|あらかじめ|世紀|時代|\b(?:1\d|20)\d\ds?\b"
        r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day"
        r"|\b(?:january|february|march|april|june|july|august|september|october|november|december"
        r"|century|noon|midnight)"
        r"|\b(?:first|last|each|every|same|next) (?:\w+ )?(?:day|week|month|quarter|year)|immediately|as soon as"
    ),
    "share": re.compile(r"分の|半[分額]|全額|倍|\d\.\d|\b(?:half|third|quarter|double|full)"),
}
# The first that matches decides.
_WANTS: dict[Wants, str] = {
    "share": r"何(?:%|パーセント|割)|率は|割合は|what (?:percent|share|proportion|fraction)",
    "frequency": r"how (?:often|frequently)|頻度|何(?:日|年|[かヶケカヵ箇]月|時間)(?:ごと|おき|に1)",
    "duration": r"何(?:日|時間|週|[かヶケカヵ箇]月|年間|分)|(?:期間|日数)は(?:\W*$|ど)|how (?:long|soon"
    r"|far in advance|early|old)"
    r"|how many (?:\w+ )?(?:days|hours|weeks|months|years|minutes)"
    r"|how much (?:\w+ )?(?:notice|time|leave|vacation|pto|holiday)",
    "money": r"いくら|幾ら|何円|(?:[金月年日総]額|料金|価格|値段|費用)(?:は|って|を教えて\w{0,12})?\W*$"
    r"|how much (?:is|are|does|do|did|will|would|can|for|money|per)\b"
    r"|what(?:'?s| is| are) the (?:\w+ ){0,2}(?:price|cost|fee|budget|copay|deductible)",
    "code": r"番号(?:は|って|を教)|何番|what(?:'?s| is) (?:\w+ ){0,4}(?:number|extension|(?<!dress )code)\b(?! of)",
    "time": r"いつ(?!も|でも)|何(?:時|月|年|曜|世紀)|(?:期限|締め?切り?)は|^when\b|deadline"
    r"|\bwhen (?:is|are|do|does|did|was|were|can|will|should)\b|(?:what|which) (?:time|year|date|day"
    r"|month|century|decade)",
    "number": r"何[人名回個件歳枚台冊泊倍度階点キメギ]|いくつ|ど[のれ][くぐ]らい|(?:数|定員|上限|人口|面積)は\W*$"
    r"|how (?:many|much|big|far|large|tall|high|deep|wide|heavy|hot)",
    "person": r"誰|だれ|\bwho(?:m|se|s)?\b",
    "place": r"どこ|\bwheres?\b",
    "reason": r"なぜ|どうして|\bwhy\b",
    "method": r"どうやって|どう(?:すれ|した)|(?:方法|手順|手続き?|[いりきみ]方)(?:は|を教)?\W*$"
    r"|何を(?:確認|点検|チェック|すれば|したら)|\bhow (?:do|can|should|to)\b"
    r"|\bwhat (?:should|must|do) (?:i|we) (?:need to |have to )?(?:do|check)\b",
    "other": r"何(?!か)|なに|なん(?!か|です)|どう|どの|どれ|どんな|どちら|は\W*$|教えて|\b(?:whats?|which|how)\b",
    "yes_no": r"(?:か|の|[るいたす]|ok|必要|可能|大丈夫)\W*$|^(?:is|are|do|does|can)\b"
    r"|\b(?:is|are|am|do|does|did|can|could|may|will|should|must) (?:i|we|you|there|the|my|it)\b",
}
_ASKING = {kind: re.compile(pattern) for kind, pattern in _WANTS.items()}
_RATE = re.compile(
    r"\b(?:every|each|per) (?:\w+ )?(?:hour|day|week|month|year)s?\b|\d{1,6}\D{1,2}(?:ごと|おき)"
    r"|\d[\d.,]{0,20} ?(?:k?m|\w{0,6}met(?:re|er)s?|miles?|feet)(?: per |/)\w+"
)


def implied_words(text: str) -> list[str]:
    """A sum of money gives a price without using the word."""
    units = {quantity.unit for quantity in quantities_in(text)}
    return [word for word, implying in IMPLIED.items() if not units.isdisjoint(implying)]


def wants_of(question: str) -> Wants:
    folded = fold(question)
    return next((kind for kind, pattern in _ASKING.items() if pattern.search(folded)), "other")


def asked_unit(question: str) -> str:
    folded = fold(question)
    match = _ASKED_UNIT.search(folded)
    return unit_in(match) if match else "clock" if re.search(r"\bwhat time (?!off|period)", folded) else ""


def answering_quantities(wants: Wants, text: str) -> list[Quantity]:
    units = _ANSWERING_UNITS.get(wants)
    return [quantity for quantity in quantities_in(text) if units is None or quantity.unit in units]


def holds_kind(wants: Wants, text: str) -> bool | None:
    """Whether the text has the kind of value that is asked for. None if that cannot be told from its form."""
    if wants != "number" and wants not in _ANSWERING_UNITS:
        return None
    words = _ANSWERING_WORDS.get(wants)
    if wants == "duration":
        # "Every two years" says how often, and "two metres per second" how fast: neither is how long.
        text = _RATE.sub(" ", text)
    return bool(answering_quantities(wants, text) or (words and words.search(fold(text))))
