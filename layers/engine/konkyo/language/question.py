"""What a message asks: its questions, apart from the situation and the courtesies around them.

This goes by grammar alone. No word is ever moved from one question into another: a question that leans on something
said before carries that beside it.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Self

from konkyo.base.model import Model
from konkyo.base.text import Language, language_of, tidy
from konkyo.contract.policy import Glossary
from konkyo.language.concepts import MOST_CONCEPTS, WEAK, Concept, concepts_of
from konkyo.language.facets import FACETS
from konkyo.language.labels import labels_in
from konkyo.language.sentences import sentences
from konkyo.language.terms import HIRAGANA, keys, stem
from konkyo.language.wants import Wants, wants_of

MOST_QUESTIONS = 4
"""Any more in one message are read as part of the last."""
_CONTEXT_CHARS = {"en": 320, "ja": 120}
"""How much of what came before a question the models read."""

_WISH = re.compile(r"^I want to know:? |(?:を|について|が)知りたい(?:です)?[。.]?$")
_COURTESY = re.compile(
    r"(?:^(?:hi|hello|hey|dear|(?:good )?(?:morning|afternoon|evening)|thanks|thank you|many thanks|cheers|sorry"
    r"|excuse me|(?:a )?quick (?:question|one)|hope (?:you|all|this)|how are you)\b(?: [\w'’]{1,15}){0,6}?(?:[,.!?:]|$)"
    r"|(?:いつも|大変)?お世話に[ぁ-ゖ]{1,12}|お疲れ(?:様|さま)[ぁ-ゖ]{0,4}|おはよう[ぁ-ゖ]{0,5}|こんにちは|こんばんは"
    r"|お忙しい(?:ところ|中)|(?:失礼|恐れ入り|恐縮|申し訳)[ぁ-ゖ]{2,8}|す[みい]ません[ぁ-ゖ]?|お手数[ぁ-ゖ]{2,5}"
    r"|(?:どうぞ|何卒)?(?:よろしく|宜しく)お願い[ぁ-ゖ致申上]{2,8}|ありがとう[ぁ-ゖ]{0,7})[、。,.! ]{0,3}",
    re.IGNORECASE,
)
_WH = r"(?:what|when|where|who|whom|whose|why|how|which)(?:['’]?s)?\b"
_AUXILIARY = r"(?:is|are|am|was|were|do|does|did|can|could|may|will|would|should|must|has|have)"
_INVERTED = rf"{_AUXILIARY} (?:i|we|you|it|they|he|she|there|the|my|our|that|this|an?|any\w{{0,5}}|some\w{{0,5}})\b"
_ASKING_WORD = re.compile(
    rf"\b{_WH}|^{_AUXILIARY} |何|いつ(?!も)|いくら|どこ|誰|ど[のれう]|なぜ|か[とや]?、?$", re.IGNORECASE
)
_ASKS = re.compile(
    rf"\?$|^(?:(?:and|also|so|but|please),? ){{0,3}}(?:{_INVERTED}|(?:list|show|explain|tell)\b|(?!when i\b){_WH})"
    r"|\b(?:tell me|let me know|wonder(?:ing)?|(?:like|want|need) to know)\b"
    r"|(?:か|かな|かね|っけ)[。.]{0,3}$|教え[てい]|知りたい|伺いたい|[ご御]教示",
    re.IGNORECASE,
)
_REQUEST = re.compile(r"[おご御]?(?:教え|教示|知らせ|回答|伺い)")
_ALTERNATIVE = re.compile(r"(?:それとも|or\b)|[^はがをもにで何]{1,12}ですか", re.IGNORECASE)
_BREAK = re.compile(r"(?<=[?!])(?![?!\"'”’)」』])|\n")
_NEXT_QUESTION = re.compile(
    rf",? and (?:also )?(?={_WH}|{_INVERTED})|(?<=[とかで])、|、(?=あと|それと|また)", re.IGNORECASE
)
_TWO_THINGS = re.compile(
    r"(の[^ぁ-ゖ、]{1,12}と)(?=[^ぁ-ゖ、]{1,12}の(?!違|差|関係|間)[^ぁ-ゖ、]{1,12}(?:を教え|を知り|は\?$))"
)
_AFTER_SITUATION = re.compile(
    rf"(?:[,:;]| [-–—]) (?:(?P<so>so|but) |and )?(?={_WH}|{_INVERTED})|(?:[すた]が|けれど|けど|ので)、", re.IGNORECASE
)
_OF_ONESELF = re.compile(r"(?:i|i['’]?m|i['’]ve|my|we|our)\b", re.IGNORECASE)
_OPENER = re.compile(
    r"(?:(?:and|ok|okay|so|but|then),? ){0,3}(?:what about|how about|what if|same for)\b|(?:and|also)\b"
    r"|それと|それでは|それじゃあ?|じゃあ?|では|ちなみに|あと、|なら",
    re.IGNORECASE,
)
_CLAUSE = re.compile(
    rf"\b{_WH}|\b(?:can|do|does|is|are|tell|show|list)\b|何|いつ|いくら|どこ|誰|ど[のれ]|(?<!私)[はがを](?!どう)\w"
    r"|[かるい]\W?$",
    re.IGNORECASE,
)
_POINTS_BACK = re.compile(
    r"\b(?:it|its|that|them|those|they|one)\b(?! (?:\w{1,12} )?(?:to|that|if|for)\b)"
    r"|\bif so\b|そ[れの]|こ[れの]",
    re.IGNORECASE,
)
_CASE = re.compile(r"\b(?:for|in|on|at|during|after|before|with|per|if)\b|場合|とき|だと|なら|\d", re.IGNORECASE)
_WHOLE = re.compile(
    r"\b(?:all|every(?:thing)?|steps?|list|process|procedure|checklist)\b"
    r"|\bwhat are\b|\b(?:which|what) (?:\w{1,15} )?\w{2,15}[^s\W]s\b"
    r"|全[部て]|すべて|一覧|手順|流れ|種類|どんな|どのような",
    re.IGNORECASE,
)


def _bare(word: str) -> str:
    """Without its ending or okurigana."""
    return stem(word.lower()) if word.isascii() else re.sub(f"[{HIRAGANA}]", "", word)


# Whatever subject a policy has, it has these sides, so alone they name none.
_SIDES = frozenset(
    map(
        _bare,
        """limit cap maximum max minimum deadline due notice approve approval permission apply application request form
        submit cost fee price rate eligible eligibility qualify procedure steps require requirement contact extend
        cancel document paperwork sign advance hour week month year much total
        上限 下限 限度 限度額 期限 締切 申請 申込 届出 届 承認 許可 提出 書類 料金 費用 月額 年額 延長 取消 連絡
        支給 補助 窓口 様式 資格 手順 対象者 申請方法 申請期限 提出期限 提出先
        承認者 必要書類""".split(),  # noqa: SIM905
    )
)


class Asked(Model):
    """One question."""

    text: str
    language: Language
    concepts: tuple[Concept, ...]
    subjects: tuple[str, ...]
    """The words of those concepts that say what it is about."""
    wants: Wants
    situation: str = ""
    setting: tuple[Concept, ...] = ()
    """What the situation mentions."""
    fragment: bool = False
    """It has no clause of its own, so what is asked of its words comes from the question before."""
    leans: bool = False
    """It means nothing without what came before."""
    whole: bool = False
    """It asks for a list or a procedure, of which a part would mislead."""
    before: tuple["Asked", ...] = ()
    """The questions that it follows, oldest first."""

    def after(self, earlier: "Asked", *, replying: bool = False) -> Self:
        """`replying`: the earlier one was asked back, and this may be the fact that was missing."""
        completes = replying and not self.situation and _CLAUSE.search(self.text) is None
        if not (completes or self.leans or self.fragment or len(self.subjects) < 3 or _POINTS_BACK.search(self.text)):
            return self
        changes: dict[str, object] = {"before": (*earlier.before, earlier.model_copy(update={"before": ()}))}
        if completes or self.fragment:
            changes |= {"fragment": True, "leans": completes or self.leans, "whole": earlier.whole}
            changes["wants"] = earlier.wants if self.wants in ("other", "yes_no") else self.wants
        return self.model_copy(update=changes)

    @property
    def context(self) -> tuple[Concept, ...]:
        """What the situation and the earlier questions mention and this one does not, the latest first."""
        earlier = (each for asked in reversed(self.before) for each in (*asked.concepts, *asked.setting))
        own = {keys(each.word) for each in self.concepts}
        found = {keys(each.word): each for each in (*reversed(self.setting), *earlier) if each.weight > WEAK}
        return tuple(each for key, each in found.items() if key not in own and not self._replaces(each))[:MOST_CONCEPTS]

    def _replaces(self, earlier: Concept) -> bool:
        """A follow-up that gives another kind of worker, or another figure, takes back the one before."""
        if not self.fragment:
            return False
        if earlier.word[0].isdigit():
            return any(each.word[0].isdigit() for each in self.concepts)
        return any(facet.found_in(earlier.word) and facet.found_in(self.text) for facet in FACETS)

    @property
    def in_context(self) -> str:
        """As a person would have heard it."""
        said = " ".join(filter(None, (*(each.in_context for each in self.before), self.situation)))
        return f"{said[-_CONTEXT_CHARS[self.language] :]} {self.text}".strip()

    @property
    def standing_alone(self) -> str:
        """The least that a reader needs."""
        return self.in_context if self.leans or self.fragment else self.text


class Understood(Model):
    """A message by itself. It holds no word of an earlier one."""

    questions: tuple[Asked, ...]

    def following(self, earlier: Asked | None = None, *, replying: bool = False) -> tuple[Asked, ...]:
        found: list[Asked] = []
        for asked in self.questions:
            previous = found[-1] if found else earlier
            found.append(asked.after(previous, replying=replying and not found) if previous else asked)
        return tuple(found)


def understand(message: str, glossary: Glossary = (), words: str | None = None) -> Understood:
    # A goal is accepted in place of the question that it came from.
    text = _WISH.sub(lambda wish: "" if wish[0].isascii() else "は?", tidy(message).strip())
    said = list(_sentences(text)) or [" ".join(text.split())]
    asking = [each for each in said if _ASKS.search(each)]
    if not asking:
        return Understood(questions=(_asked(" ".join(said), "", glossary, words),))
    situation = [each for each in said if each not in asking]
    texts: list[str] = []
    for sentence in asking:
        lead, question = _apart_from_situation(sentence)
        situation += [lead] if lead else []
        for part in _questions_in(question):
            # "Is that so?" and "Please list them all" add nothing to look for.
            alternative = _REQUEST.match(part) or (_ALTERNATIVE.match(part) and wants_of(part) == "yes_no")
            if texts and (
                len(texts) == MOST_QUESTIONS or alternative or not (_names_something(part) and concepts_of(texts[-1]))
            ):
                texts[-1] += f" {part}"
            else:
                texts.append(part)
    return Understood(questions=tuple(_asked(each, " ".join(situation), glossary, words) for each in texts))


def goal_of(text: str) -> str:
    if language_of(text) == "en":
        return f"I want to know: {text}"
    return re.sub(r"(?:は|って|を教えて(?:ください)?)$", "", text.rstrip("?。 ")) + "を知りたい"


def _sentences(text: str) -> Iterator[str]:
    for sentence in (each for part in _BREAK.split(text) for each in sentences(part)):
        plain = " ".join(sentence.split())
        while (shorter := _COURTESY.sub("", plain).strip()) != plain:
            plain = shorter
        if any(map(str.isalnum, plain)):
            yield plain


def _apart_from_situation(sentence: str) -> tuple[str, str]:
    """A condition is part of its question. What the asker says of themselves is not."""
    for found in _AFTER_SITUATION.finditer(sentence):
        lead, rest = sentence[: found.start()], sentence[found.end() :]
        english = found[0].isascii()
        tells = found[0][0] == ":" or found["so"] or _OF_ONESELF.match(lead)
        # 伺いたいのですが、 announces a question and is none.
        if (tells and not _ASKS.search(lead) if english else _ASKS.search(rest)) and concepts_of(rest):
            return sentence[: found.end()].strip(), rest
    return "", sentence


def _questions_in(sentence: str) -> Iterator[str]:
    sentence = _TWO_THINGS.sub(r"\1、", sentence, count=1)
    start, lists = 0, re.search(r"教え|知りたい|は\?$", sentence)
    for found in _NEXT_QUESTION.finditer(sentence):
        first, rest = sentence[start : found.start()], sentence[found.end() :]
        # 〜すると、 is a condition, where と after a noun joins two things.
        joined = lists and re.fullmatch(r"[^ぁ-ゖ]と", first[-2:])
        asks_more = _names_something(rest) and not _REQUEST.match(rest)
        if (joined or _ASKING_WORD.search(first)) and _names_something(first) and asks_more:
            yield first.removesuffix("と") + ("は?" if joined else "?")
            start = found.end()
    yield sentence[start:]


def _names_something(text: str) -> bool:
    return any(each.weight > WEAK for each in concepts_of(text)) or (
        wants_of(text) not in ("other", "yes_no") and bool(concepts_of(text))
    )


def _asked(text: str, situation: str, glossary: Glossary, words: str | None) -> Asked:
    concepts = concepts_of(text, glossary, words)
    subjects = tuple(_subjects(concepts))
    opener = _OPENER.match(text)
    rest = text[opener.end() :] if opener else text
    names_a_case = bool(_CASE.search(rest) or labels_in(rest) or any(facet.found_in(rest) for facet in FACETS))
    bare = bool(concepts) and not _CLAUSE.search(rest)
    # Among other words, a case is a question of its own: "taxi fares for contractors".
    fragment = bare and (bool(opener) or not subjects or (names_a_case and len(subjects) < 2))
    wants, points_back = wants_of(rest), bool(_POINTS_BACK.search(rest))
    return Asked(
        text=text,
        language=language_of(f"{situation} {text}"),
        concepts=concepts,
        subjects=subjects,
        wants=wants,
        situation=situation,
        setting=concepts_of(situation[-2 * _CONTEXT_CHARS[language_of(situation)] :], glossary, words),
        fragment=fragment,
        leans=not subjects or (fragment and names_a_case) or (points_back and (len(subjects) < 2 or bool(situation))),
        whole=wants == "method" or _WHOLE.search(text) is not None,
    )


def _subjects(concepts: Iterable[Concept]) -> Iterator[str]:
    return (each.word for each in concepts if each.weight == 1 and _bare(each.word) not in _SIDES)
