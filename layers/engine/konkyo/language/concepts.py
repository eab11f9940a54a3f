"""Pick out the things that a question mentions, leaving its grammar behind."""

import re
from collections.abc import Iterator
from functools import lru_cache

from konkyo.base.model import Model
from konkyo.base.text import fold, language_of, tidy
from konkyo.contract.policy import Glossary
from konkyo.language.terms import HIRAGANA, KANJI, KATAKANA, LETTERS, NUMBER, keys, slips, stem
from konkyo.language.vocabulary import Wordings, spelling, thesaurus

MOST_CONCEPTS = 32
WEAK = 0.3
"""The weight of a word that helps to find an answer but that the answer need not hold."""

_LONGEST_PHRASE_WORDS = 5
_LONGEST_PHRASE_CHARACTERS = 24


class Concept(Model):
    """One thing that a question mentions."""

    word: str
    also: tuple[str, ...] = ()
    """Other words for the same thing."""
    related: tuple[str, ...] = ()
    """Words that a document may use for it, but that can also mean something else."""
    weight: float = 1.0

    def respelt(self, slip: int | None) -> "Concept":
        """A respelling is a guess, so it is only related."""
        return self if slip is None else self.model_copy(update={"related": (slips(self.word)[slip],)})


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


LABELLED = _words("product plan type model building room grade class tier option level form line site package team")
"""Nouns that a letter or number often follows to make a name."""

_GRAMMAR = _words(
    """a about after again all also am an and any anybody anyone anything are aren arent as at be because been
    before being both but by can cannot cant could couldn did didn didnt do does doesn doesnt doing don dont during
    each either else ever for from had has have having he hello her here hey hi him his how hows i if im in into is
    isn isnt it its ive just many may me might mine much must my myself no nor not of off on once only onto or our
    ours out over own per please pls really s shall she should so some somebody someone something still such t than
    thank thanks that thats the their them then there theres these they this those though through to too u under
    until up upon ur us very via was wasn we were what whats when whens where wheres whether which while who whom
    whos whose why will with within without wont would yes yet you your yours"""
)
_WEAK_ENGLISH = frozenset(
    map(
        stem,
        _words(
            """able actually allow already always amount another around ask available back bring call called come
            company consider currently day describe detail early employee exactly example expect explain far fast
            find get give go gonna good happen item job kind know last let like long look lot make mean more most
            name need new now number offer often ok okay old one option other people period person place policy
            possible process provide put question quickly receive refer right rule same say see set soon sort stuff
            suppose take tell term thing think time try type use usually wanna want way work"""
        ),
    )
)
_CATEGORIES = frozenset(
    map(
        stem,
        _words("city country town year month date century decade language size percentage share plan"),
    )
)
_WEAK_JAPANESE = _words(
    """会社 当社 弊社 自社 社内 場合 必要 可能 方法 内容 自分 本人 私 僕 俺 今 時 際 件 方 人 者 事 物 所 中 後 前
    間 分 代 用 的 等 他 大丈夫 予定 制度 規定 規則 決まり ルール 質問 確認 普通 通常 基本 一般 具体的 実際 結局
    全部 一番 最近 今度 今日 明日 昨日 来週 来月 先月 今月 程度 以上 以下 対応 扱 名前 意味 種類 条件 対象 手続 社員
    従業員 仕事 金額 日数 期間 時間 回数 ok ng ダメ だめ"""
)
_ASKING = re.compile(
    r"何(?:時間|営業日|週間|[かヶケカヵ箇]月|種類|世紀|年間|日間|パーセント|キロ|メートル"
    r"|[日時分秒年月円回人名歳割倍個件枚台度曜階冊泊位番])?"
    r"(?:[日前後間目分](?![一-鿿]))?|誰|幾ら|一番|教え|知りたい|下さい|出来|お?願いし|(?<![一-鿿])(?:良"
    r"|言[うわ]|呼[ばぶん]|有[るり]|無[いく]|思[いう])"
)
_KANA_NOUN = re.compile(rf"(?:^|(?<=[、。\s])|(?<=[^{HIRAGANA}][のはがを]))([{HIRAGANA}]{{2,6}}?)(?=[のはをが]|って)")
# Pronouns and formal nouns are a closed class, and a verb or an adjective shows in its ending.
_KANA_GRAMMAR = re.compile(
    r"[るんっ].*|[こそあど](?:れら?|の|こ|ちら|っち|んな|う.*)|(?:いつ|いく|なに|なん|なぜ|だれ)[らでかもつ]?|うち|わたし|ほう|ところ"
    r"|みんな|すべて|ほか|あと|まえ|.*(?:とき|ため|たい|こと|もの|ない|ます|から|まで|[るたてだ])|[のはがをにでともへ]{1,3}|だら"
    r"|[あいなすしで][るりいっれきたて]|です|(?:もら|くれ|つい|かか).*"
)
_TOKEN = re.compile(f"[{KANJI}]+|[ァ-ヴ][{KATAKANA}]+|{NUMBER}|{LETTERS}")
_COUNTER = re.compile("[万千]?円|年[目間]|日[目間]|[時週]間")
_VERB_AFTER_NOUN = re.compile(
    f"(?<![{KANJI}])((?:[{KANJI}]{{2}})+)(?=[{KANJI}](?:っ[たち]|[うえきくけみむめりるれわん]))"
)
_LONE_NOUN_OR_ADJECTIVE = re.compile(rf"(?<![\d{KANJI}])[{KANJI}](?=[のはをがさ]|って[^いもる]|い[{KANJI}{KATAKANA}])")
_SAME_WORD = re.compile(f"[{KATAKANA}]{{2}}|[a-z]{{2}}")
_IS_KANJI = re.compile(f"[{KANJI}]+")


@lru_cache(maxsize=4096)
def concepts_of(question: str, glossary: Glossary = (), words: str | None = None) -> tuple[Concept, ...]:
    known = thesaurus(glossary, words)
    read = _japanese if language_of(question) == "ja" else _english
    found: dict[tuple[str, ...], Concept] = {}
    for word, weight in read(tidy(question), known):
        also, related = known.get(spelling(word), ((), ()))
        if keys(word):
            found.setdefault(keys(word), Concept(word=word, also=tuple(also), related=tuple(related), weight=weight))
    return tuple(found.values())[:MOST_CONCEPTS]


def marks_names(question: str) -> bool:
    """Capitals say nothing in a question that is all capitals, or has one on every word."""
    return re.search(r"\b[a-z]|[ぁ-ゖ]", question) is not None or len(question.split()) < 3


def _english(question: str, known: dict[str, Wordings]) -> Iterator[tuple[str, float]]:
    words = _TOKEN.findall(re.sub(r"(?<=\w)['’]\w{1,2}\b", "", question))
    names, openers = marks_names(question), re.findall(r"[.?!:] (\w+)", question)
    at = 0
    while at < len(words):
        sizes = range(min(_LONGEST_PHRASE_WORDS, len(words) - at), 1, -1)
        size = next((size for size in sizes if spelling(" ".join(words[at : at + size])) in known), 1)
        word = " ".join(words[at : at + size])
        # "Plan A", "the IT desk" and "in May" hold names, though "a", "it" and "may" are grammar.
        before = fold(words[at - 1]) if at else ""
        name = bool(before) and word[0].isupper() and word not in ("I", "OK") and names and word not in openers
        if name or (word == "a" and before in LABELLED) or (word == "may" and before in ("in", "for", "of")):
            yield word, 1.0
        elif fold(word) not in _GRAMMAR:
            # "Which city" is answered by a city's name, not by the word.
            category = before in ("what", "which") and stem(fold(word)) in _CATEGORIES
            weak = category or stem(fold(word)) in _WEAK_ENGLISH
            yield word, _figure_weight(word) if word.isdigit() else WEAK if weak else 1.0
        at += size


def _japanese(question: str, known: dict[str, Wordings]) -> Iterator[tuple[str, float]]:
    text = _ASKING.sub("、", question)
    for noun in _KANA_NOUN.findall(text):
        if not _KANA_GRAMMAR.fullmatch(noun):
            yield noun, 1.0
    for piece, listed in _cut_at_known_words(text, known):
        for word in [piece] if listed else _TOKEN.findall(_VERB_AFTER_NOUN.sub(r"\1、", piece)):
            if fold(word) in _WEAK_JAPANESE or _COUNTER.fullmatch(word):
                yield word, WEAK
            elif word[0].isdigit():
                yield word, _figure_weight(word)
            elif len(word) <= 2 and any(before[-1:].isdecimal() for before in text.split(word)[:-1]):
                yield word, WEAK
            elif _IS_KANJI.match(word) and len(keys(word)) == 1:
                # Unless it is a noun or an adjective, a lone kanji is a verb's stem, and documents choose other verbs.
                yield word, 1.0 if word in _LONE_NOUN_OR_ADJECTIVE.findall(question) else 0.5
            else:
                yield word, WEAK if listed and word[-1] in "えうるすくいて" and not known[fold(word)].also else 1.0


def _figure_weight(figure: str) -> float:
    """A year names a thing. Other figures are often the asker's own, within a range that the answer gives."""
    return 1.0 if re.fullmatch(r"(?:19|20)\d\d", figure) else 0.5


def _cut_at_known_words(text: str, known: dict[str, Wordings]) -> Iterator[tuple[str, bool]]:
    start = at = 0
    while at < len(text):
        ends = range(min(at + _LONGEST_PHRASE_CHARACTERS, len(text)), at, -1)
        end = next((end for end in ends if text[at:end].casefold() in known and _stands_alone(text, at, end)), None)
        if end is None:
            at += 1
            continue
        yield text[start:at], False
        yield text[at:end], True
        start = at = end
    yield text[start:], False


def _stands_alone(text: str, start: int, end: int) -> bool:
    """Rules out パート in デパート, and 本 in 日本."""
    edges = (text[max(start - 1, 0) : start + 1].casefold(), text[end - 1 : end + 1].casefold())
    if any(_SAME_WORD.fullmatch(edge) for edge in edges):
        return False
    if len(keys(text[start:end])) > 1 or (end - start > 1 and not _IS_KANJI.match(text[end - 1])):
        return True
    return not any(len(edge) == 2 and _IS_KANJI.fullmatch(edge) for edge in edges)
