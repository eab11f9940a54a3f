"""The one call in which an LLM judges the evidence and drafts the wording."""

from collections.abc import Sequence
from random import Random
from typing import Any

from konkyo.answers.llm.controls import Control, controls
from konkyo.answers.llm.wording import MAX_SENTENCES, Sentence
from konkyo.base.canonical import fingerprint
from konkyo.base.model import Model
from konkyo.base.text import Language
from konkyo.contract.entries import Passage
from konkyo.contract.model_calls import Called, Faulted
from konkyo.models.llm.client import Llm, shaped
from konkyo.models.llm.prompts import Prompt
from konkyo.models.llm.settings import Tier
from konkyo.models.typed.validation import distribution

TASK = f"""
You check whether passages from an organisation's documents answer a question. There are four separate cases: a, b,
c and d. Judge each from its own passages alone, and use nothing that you know from elsewhere. A passage on the same
topic that is about another thing, person, period or condition does not answer. For each case give:
- quote: the words that answer the question, copied exactly from the text of one passage. "" if there are none.
- passage: that passage's number, or 0.
- rival: the number of a passage that gives a different answer to the same question, or 0.
- probabilities, which add up to 1: `answers` (that passage answers the question, be the answer yes or no),
  `insufficient` (no passage settles it), `contradicted` (the passages give answers that contradict each other).
- sentences: the answer in at most {MAX_SENTENCES} plain sentences, in the passage's language, or [] if there is none.
  Each has its `text`, the `passage` number, and the exact `quote` that it restates. Keep to the passage's own words,
  with every number, name, limit, condition and exception of the sentence that you restate. Add nothing, not even
  "yes" or "no".
"""


class Odds(Model):
    answers: float
    insufficient: float
    contradicted: float


class Finding(Model):
    quote: str
    passage: int
    rival: int
    probabilities: Odds
    sentences: list[Sentence]


class Findings(Model):
    a: Finding
    b: Finding
    c: Finding
    d: Finding


class Brief(Model):
    tier: Tier
    language: Language
    question: str
    passages: tuple[Passage, ...]
    borrowed: bool
    """The question holds words of an earlier one, which this trace must not keep."""


class Checked(Model):
    passed: bool
    probabilities: Odds


class Reading(Called):
    finding: Finding | None = None
    controls: tuple[Checked, ...] = ()


def read(llm: Llm, brief: Brief, deadline: float) -> Reading:
    chance = Random(fingerprint(brief.question))
    real, *names = chance.sample(list(Findings.model_fields), len(Findings.model_fields))
    texts = [passage.content for passage in brief.passages]
    known = dict(zip(names, controls(brief.question, texts, brief.language, chance), strict=True))
    cases = {name: _case(each.question, [("", text) for text in each.passages]) for name, each in known.items()}
    cases[real] = _case(brief.question, [(" / ".join(each.headings), each.content) for each in brief.passages])

    def sound(reply: Any) -> dict[str, Finding]:
        findings: dict[str, Finding] = dict(shaped(Findings)(reply))
        for name, finding in findings.items():
            distribution(dict(finding.probabilities), Odds.model_fields)
            numbers = (finding.passage, finding.rival, *(sentence.passage for sentence in finding.sentences))
            if not all(0 <= number <= len(cases[name]["passages"]) for number in numbers):
                raise Faulted("invalid", "the reply names a passage that was not offered")
        return findings

    prompt = Prompt.about(TASK, dict(sorted(cases.items())), Findings.model_json_schema())
    findings, called = llm.generate(prompt, deadline, sound)
    if findings is None:
        return Reading(**dict(called))
    chose_last = len(texts) in (findings[real].passage, findings[real].rival)
    return Reading(
        **dict(called),
        finding=_without_own_words(findings[real], brief.passages) if brief.borrowed else findings[real],
        controls=tuple(
            Checked(passed=_passes(findings[name], control, chose_last), probabilities=findings[name].probabilities)
            for name, control in known.items()
        ),
    )


def _case(question: str, passages: Sequence[tuple[str, str]]) -> dict[str, Any]:
    numbered = [{"number": n, "headings": headings, "text": text} for n, (headings, text) in enumerate(passages, 1)]
    return {"question": question, "passages": numbered}


def _passes(finding: Finding, control: Control, chose_last: bool) -> bool:
    if control.answer is None:
        # The decoy may really be the answer, and then the real case says so too.
        return finding.probabilities.insufficient > 0.5 or (chose_last and finding.passage == control.decoy)
    right_place = finding.passage == control.passages.index(control.answer) + 1
    quote = finding.quote.strip()
    return right_place and finding.probabilities.answers > 0.5 and bool(quote) and quote in control.answer


def _without_own_words(finding: Finding, passages: Sequence[Passage]) -> Finding:
    verbatim = finding.passage and finding.quote.strip() in passages[finding.passage - 1].content
    return finding.model_copy(update={"quote": finding.quote if verbatim else "", "sentences": []})
