"""Which of a question's words name a subject, and which a side of any record: its status, limits or dates."""

import re
from functools import lru_cache

from konkyo.base.text import fold, tidy
from konkyo.contract.policy import Glossary
from konkyo.language.concepts import Concept, concepts_of
from konkyo.language.labels import labels_in
from konkyo.language.negation import is_negated
from konkyo.language.presence import presence
from konkyo.language.terms import KANJI, NUMBER, terms
from konkyo.language.vocabulary import spelling
from konkyo.language.wants import Wants

# The first word of each group is its name.
_ASPECTS: Glossary = tuple(
    tuple(line.split(", "))
    for line in (
        "due, overdue, past due, late, deadline, expire, expiry, expiration, 期限, 期日, 期限切れ, 締切, 延滞, 遅れ",
        "limit, threshold, range, tolerance, exceed, normal, abnormal, max, maximum, min, minimum, upper, lower, "
        "上限, 下限, 限界, 基準, 基準値, 範囲, 許容, 超過, 正常, 異常",
        "status, state, condition, running, stopped, active, available, "
        "状態, 状況, 稼働, 停止, 動いて, 空いて, ステータス",
        "next, upcoming, 次回, 次の",
        "last, previous, 前回, 最終, 最後",
    )
)
_ASPECT_OF = {spelling(word): group[0] for group in _ASPECTS for word in group}
_FILLER_WORDS = """
    show display print read reading list check fetch tell give get know see look like want need say detail current
    currently now right latest today value level data information info report record full whole entire complete step
    item high low above below inside outside exist moment present date day left work
    現在 現時点 本日 今日 今 最新 表示 確認 一覧 リスト 情報 データ 値 数値 測定値 全文 全体 全部
    項目 手順 号機 号 番 第 予定日 範囲内 以内 日付 日 内 中 見 出 作業 前 過
"""
_FILLERS = frozenset(map(spelling, _FILLER_WORDS.split()))
_IDLE = frozenset(
    map(spelling, ("long", "time", "back", "amount", "number", "allowed", "超", "過", "時", "日数", "何時"))
)
"""Weak words that a question of a quantity or a date may have, and no field need match."""
_SAME_WORD = 0.9

_SAFETY = re.compile(
    r"\b(?:un)?safe(?:ly)?\b(?: to \w+)?|\bdangerous\b|\b(?:ok|okay|fine|fit|ready) to (?:use|run|start|operate)\b"
    r"|\b(?:can|may|should) (?:i|we) (?:still )?(?:use|run|start|restart|operate)\b|\b(?:ok|okay|fine)(?=\W*$)"
    r"|安全(?=です|でしょう|か|に|だ|な|性|\W*$)|大丈夫|危険(?=です|か|は|\W*$)|危な[いく]|問題(?:は)?(?:ない|あり)"
    rf"|[{KANJI}]{{1,2}}(?:し|っ|かし)ても?(?:いい|よい|良い|平気)",
    re.IGNORECASE,
)
_THRESHOLD = re.compile(
    rf"\b(?:above|over|below|under|than|exceeds?|exceeding|at least|at most) -?{NUMBER}(?: ?(?:°\w|%|degrees|\w+/\w+))?"
    rf"|{NUMBER}[^\d\sぁ-ゖ]{{0,4}}?(?:を超|を下回|を上回|以上|以下|未満|より)",
    re.IGNORECASE,
)
_OTHER_TIME = re.compile(
    r"\b(?:yesterday|tomorrow|tonight|ago|all day|(?:last|next) (?:night|week|month|year))\b"
    r"|一?昨[日夜年晩]|明後?日|あした|きのう|今[朝夜晩]|[先来][週月]|[来去]年|\d{1,6}(?:日|時間|分|週間)[前後]",
    re.IGNORECASE,
)
_OTHER_TENSE = re.compile(r"\b(?:was|were|did|being|will|going to)\b|でした|ました|だった|になり|になる", re.IGNORECASE)
_QUALIFIER = re.compile(
    r"\b(?:ever|again|before|after|during|while|once|if|unless|but|else|(?:any|some)(?:one|body)|must|should"
    r"|ha(?:ve|s) to|(?:can|could|may)(?! (?:you|i see)))\b"
    r"|(?<=\w )when (?:it|the)\b|\b(?:in|out)side\b(?!.{0,60}(?:limit|range))"
    r"|[前後中]の|たら|場合|とき|[れけ]ば|べき|いつも",
    re.IGNORECASE,
)
_ELAPSED = re.compile(r"\b(?:since|until|till|ago|left)\b|あと|から|まで|経[っ過]|前", re.IGNORECASE)
_ORDER = re.compile(
    r"^\W*(?:(?:please|can you|could you) )*(?:stop|start|run|set|reset|turn|make|put|activate|add|change"
    r"|update|record|lower|raise|renew|extend|cancel|remove|delete|approve|send|mark|assign|reserve)\b"
    r"|(?<![表示確認])(?:して|止めて)(?:ください|下さい)?\W*$",
    re.IGNORECASE,
)
_DUTY = re.compile(r"\b(?:must|should|ha(?:ve|s) to)\b|[れけ]ば|べき|たら", re.IGNORECASE)
_WHICH_ONES = re.compile(r"\b(?:which|what|any|list)\b|ど[のれ]|あ[りる]|一覧|は\W{0,3}$", re.IGNORECASE)
_BEYOND = {
    "due": re.compile(
        r"\b(?:overdue|past due|late|expired)\b|期限(?:切れ|[をが]?(?:過ぎ|超過))|延滞|遅れ", re.IGNORECASE
    ),
    "limit": re.compile(
        r"\b(?:abnormal|out of (?:range|tolerance)|outside .{0,12}(?:limit|range))|異常|範囲外", re.IGNORECASE
    ),
}
_PROPER = re.compile(
    r"(?<=[^.?!] )[A-Z][a-z]+(?: (?:and |of |the )?[A-Z][a-z]+)*(?: \d+\b)?"
    r"|[A-Z][A-Za-z ]{1,60}(?=[のは])|「[^」]{1,60}」|『[^』]{1,60}』"
)
_ANSWERED_BY: dict[Wants, str] = {
    "person": "who by owner assignee person author name contact manager borrower technician 担当 氏名 者",
    "place": "where location place address site area room building shelf 場所 住所 所在",
    "reason": "why reason cause 理由 原因",
    "method": "how steps procedure instructions 手順 方法",
    "frequency": "often interval frequency every 周期 頻度 間隔",
    "money": "price cost fee amount total balance rate fine 価格 料金 金額 費用 単価",
}


def spaced(name: str) -> str:
    """`nextDue`, `next_due` and `next.due` as words."""
    return " ".join(re.sub(r"(?<=[a-z])(?=[A-Z])|_|\.(?!\d)", " ", name).split())


@lru_cache(maxsize=4096)
def held_by(*texts: str) -> frozenset[str]:
    return frozenset(term for text in texts for term in terms(spaced(text)))


def holds(held: frozenset[str], concept: Concept) -> bool:
    return presence(concept, held) >= _SAME_WORD


def can_answer(wants: Wants, held: frozenset[str]) -> bool:
    """A date does not say who, however well its name matches the rest of the question."""
    return wants not in _ANSWERED_BY or not held.isdisjoint(held_by(_ANSWERED_BY[wants]))


def needs_kind(wants: Wants) -> bool:
    return wants in _ANSWERED_BY


def asks_safety(question: str) -> bool:
    return _SAFETY.search(question) is not None


def other_times(question: str) -> list[str]:
    return _OTHER_TIME.findall(question)


def in_another_tense(question: str) -> bool:
    return _OTHER_TENSE.search(question) is not None


def is_qualified_beyond(question: str, *texts: str) -> bool:
    """By grammar that a search passes over, but that asks about a condition, a duty or another time."""
    return not set(_QUALIFIER.findall(fold(question))) <= set(_QUALIFIER.findall(fold(" ".join(texts))))


def without_duty(question: str) -> str:
    return _DUTY.sub(" ", question)


def surveyed_by(question: str) -> str | None:
    """If it asks which things are past their date, or outside their limits: `due` or `limit`."""
    if not _WHICH_ONES.search(question) or is_negated(question) or other_times(question) or labels_in(question):
        return None
    return next((aspect for aspect, pattern in _BEYOND.items() if pattern.search(question)), None)


def asks_time_elapsed(question: str) -> bool:
    return _ELAPSED.search(question) is not None


def is_an_order(question: str) -> bool:
    """Tools only read, so a report must not pass for the thing having been done."""
    return _ORDER.search(question) is not None


def plain(question: str) -> str:
    """Without the parts that no field has to match: a figure to compare with, and a request for a judgement."""
    return _THRESHOLD.sub(" ", _SAFETY.sub(" ", tidy(question)))


def proper_names(text: str) -> list[str]:
    return _PROPER.findall(text)


class Words:
    def __init__(self, text: str, glossary: Glossary) -> None:
        self.aspects: dict[str, Concept] = {}
        self.subjects: list[Concept] = []
        self.weak: list[Concept] = []
        self.fillers: list[Concept] = []
        for concept in concepts_of(text, glossary + _ASPECTS):
            if aspect := _ASPECT_OF.get(spelling(concept.word)):
                self.aspects[aspect] = concept
            elif spelling(concept.word) in _FILLERS:
                self.fillers.append(concept)
            else:
                (self.subjects if concept.weight == 1 or concept.word[0].isdigit() else self.weak).append(concept)

    def unmatched(self, held: frozenset[str]) -> list[Concept]:
        """Vague words, such as kind or company, that choose no field and yet change what is asked."""
        return [each for each in self.weak if spelling(each.word) not in _IDLE and not holds(held, each)]

    def outside(self, held: frozenset[str]) -> list[Concept]:
        return [concept for concept in self.subjects if not holds(held, concept)]
