"""Replies as Block Kit. Users' and documents' text goes only in plain_text, where Slack sees no mention or link."""

from typing import Any, NamedTuple

from konkyo.base.text import Language
from konkyo.contract.asking import Answer, Evidence
from konkyo.contract.review import LateAnswer

SECTION_CHARS, MAX_SECTIONS = 2900, 12
CITATION_CHARS = 500
MAX_CITED = 3

WORDS: dict[str, dict[Language, str]] = {
    "assert": {"en": "Answer", "ja": "回答"},
    "hedge": {"en": "Uncertain: check the source", "ja": "不確かです。出典を確認してください"},
    "ask": {"en": "One question first", "ja": "確認させてください"},
    "refuse": {"en": "Declined", "ja": "お答えできません"},
    "defer": {"en": "Not found in the documents", "ja": "文書に見つかりませんでした"},
    "source": {"en": "Source", "ja": "出典"},
    "lead": {"en": "Related, but not an answer", "ja": "関連箇所（回答ではありません）"},
    "right": {"en": "Right", "ja": "正しい"},
    "wrong": {"en": "Wrong", "ja": "誤り"},
    "marked": {"en": "Thank you. That is recorded.", "ja": "ありがとうございます。記録しました。"},
    "long": {"en": "The answer is too long for Slack. Its trace has it.", "ja": "回答が長いため、記録でご覧ください。"},
    "late": {"en": "An owner has answered your earlier question", "ja": "以前の質問に担当者が回答しました"},
    "trace": {"en": "Open the trace", "ja": "記録を開く"},
    "link": {"en": "Link my account", "ja": "アカウントを連携する"},
    "unlinked": {
        "en": "Until you link your account, answers use only what everyone may read.",
        "ja": "アカウントを連携するまでは、全員に公開された文書だけで回答します。",
    },
    "empty": {"en": "Write your question, and I will look it up.", "ja": "質問をお書きください。"},
    "failed": {"en": "No answer was given", "ja": "回答できませんでした"},
}

Block = dict[str, Any]


class Reply(NamedTuple):
    text: str
    """For notifications. Slack parses it as markup, so it is only ever our own words."""
    blocks: list[Block]


def notice(word: str, language: Language, detail: str = "") -> Reply:
    title = WORDS[word][language]
    return Reply(title, [_section(text) for text in (title, detail[:SECTION_CHARS]) if text])


def answered(answer: Answer, language: Language, trace_url: str | None, link_url: str | None) -> Reply:
    words, kind = {name: each[language] for name, each in WORDS.items()}, answer.decision.decision_type
    title = words[kind] + (f" · {answer.decision.percent}%" if kind in ("assert", "hedge") else "")
    cited = answer.evidence[: {"assert": 1, "hedge": MAX_CITED, "defer": MAX_CITED}.get(kind, 0)]
    notes = [f"{words['lead' if kind == 'defer' else 'source']}: {_citation(each)}" for each in cited]
    buttons = [_button(name, words[name], value=answer.trace_id) for name in ("right", "wrong")]
    buttons += (_button(name, words[name], url=url) for name, url in (("trace", trace_url), ("link", link_url)) if url)
    blocks = [
        {"type": "header", "text": _plain(title)},
        *_whole(answer.generated_response, language),
        *({"type": "context", "elements": [_plain(note)]} for note in notes + [words["unlinked"]] * bool(link_url)),
        {"type": "actions", "elements": buttons},
    ]
    return Reply(title, blocks)


def answered_late(late: LateAnswer, language: Language) -> Reply:
    title, blocks = notice("late", language, late.question)
    return Reply(title, blocks + _whole(late.answer, language))


def _whole(text: str, language: Language) -> list[Block]:
    """A cut answer could lose its proviso, so it is given whole or not at all."""
    parts = [text[start : start + SECTION_CHARS] for start in range(0, len(text), SECTION_CHARS)]
    return list(map(_section, parts if len(parts) <= MAX_SECTIONS else [WORDS["long"][language]]))


def _citation(evidence: Evidence) -> str:
    places = (evidence.source_uri or evidence.id, *evidence.headings, evidence.position)
    return " › ".join(filter(None, places))[:CITATION_CHARS]


def _plain(text: str) -> Block:
    return {"type": "plain_text", "text": text, "emoji": False}


def _section(text: str) -> Block:
    return {"type": "section", "text": _plain(text)}


def _button(name: str, label: str, **target: str) -> Block:
    return {"type": "button", "action_id": name, "text": _plain(label), **target}
