"""The judge of a tool's results: which of their lines answer, or why none does."""

import math
from collections.abc import Iterator
from datetime import datetime
from itertools import accumulate

from konkyo.answers.judgement import WEAKEST_FIRST, Judgement, Lead, Note, Span
from konkyo.answers.judges.fields import Fields, Report
from konkyo.contract.policy import Glossary
from konkyo.language.aspects import Words, asks_safety, needs_kind, spaced
from konkyo.language.question import Asked
from konkyo.policy.confidence import Policy, Signals, probability_of
from konkyo.sources.candidate import Candidate, Pool
from konkyo.sources.tools.calls import Reach
from konkyo.sources.tools.choosing import Picker, Tool
from konkyo.sources.tools.consulting import Consulted, Gap, wording_of
from konkyo.sources.tools.targets import without

JUDGE = "fields"
SIGNALS = {"accounted_for": 1, "vague_words": -1, "lines": -1}
"""With the way in which each may push."""


def judge_results(
    asked: Asked,
    consulted: Consulted,
    pool: Pool,
    now: datetime,
    glossary: Glossary,
    policy: Policy,
    reach: Reach,
    pick: Picker | None,
) -> Judgement:
    gap = Gap(kind="failed", error=pool.error) if pool.error else consulted.gap
    if (tool := consulted.tool) is None or gap:
        return _without_a_result(asked, consulted, gap)
    rest = without("".join(wording_of(asked)), consulted.places)
    fields = Fields(asked, tool, rest, now, glossary, pick if len(consulted.reads) == 1 else None)
    results = [reach.tool(read.invocation).result for read in consulted.reads]
    reports = (
        fields.survey(consulted.survey, results) if consulted.survey else list(map(fields.of, consulted.reads, results))
    )
    shown = [pair for pair in zip(pool.candidates, reports, strict=True) if pair[1].lines or not consulted.survey]
    strength = min((each.strength for each in reports), key=WEAKEST_FIRST.index)
    safety = asks_safety(asked.standing_alone)
    signals: Signals = {
        "accounted_for": float(strength == "assert"),
        "vague_words": float(len(Words(rest, glossary).unmatched(frozenset()))),
        "lines": round(math.log(max(1, *(len(each.lines) for each in reports))), 4),
    }
    probability = probability_of(policy.tools.logit(signals)) if policy.tools and strength != "defer" else 0.0
    if safety and probability:
        # Whoever asks whether a thing is safe is given its readings, though they are no verdict.
        probability = policy.hedge_at
    found = Judgement(
        judge=JUDGE,
        spans=tuple(span for pair in shown for span in _spans(*pair)),
        probability=probability,
        limit=strength,
        leads=tuple(Lead(id=each.id, score=probability) for each, _ in shown),
        verbatim=tool.use.verbatim,
        signals=signals,
    )
    if found.strength(policy) == "defer":
        found = found.limited("defer", Note(name="silent", parts={"tool": tool.spec.name}))
    if left_out := sum(each.left_out for each in reports if found.limit != "defer"):
        found = found.limited("hedge", Note(name="more", parts={"count": str(left_out)}))
    if safety and found.limit != "defer":
        return found.limited("hedge", Note(name="safety")).model_copy(update={"displaces": "assert"})
    return found.limited("defer", Note(name="safety")) if safety else found


def _spans(candidate: Candidate, report: Report) -> Iterator[Span]:
    """A fact is a line of the candidate. With none chosen, it is all of it."""
    passage, heading = candidate.passage, "".join(candidate.passage.headings)
    if not report.lines and passage.content.strip():
        yield Span(id=candidate.id, start=0, end=len(passage.content))
    starts = [0, *accumulate(len(line) + 1 for line in passage.content.split("\n"))]
    for line in report.lines:
        cells = tuple(cell for row in passage.cells for cell in row[line : line + 1])
        yield Span(id=candidate.id, start=starts[line], end=starts[line + 1] - 1, heading=heading, cells=cells)


def _without_a_result(asked: Asked, consulted: Consulted, gap: Gap | None) -> Judgement:
    found = _about_gap(gap, consulted.tool, asked) if gap and consulted.tool else Judgement(judge=JUDGE)
    asides = [Note(name="no call")] * (not consulted.calls)
    if consulted.unreachable and not (gap and gap.kind == "failed"):
        asides.append(Note(name="unreachable", parts={"servers": ", ".join(consulted.unreachable)}))
    return found.limited("defer", *asides)


def _about_gap(gap: Gap, tool: Tool, asked: Asked) -> Judgement:
    parts = {
        "server": tool.server,
        "tool": tool.spec.name,
        "parameter": spaced(gap.parameter).removesuffix(" id"),
        "choices": ("、" if asked.language == "ja" else ", ").join(gap.choices),
        "error": gap.error,
    }
    names = [gap.kind, *["listed"] * (gap.kind == "unlisted" and bool(gap.choices))]
    return Judgement(
        judge=JUDGE,
        missing=gap.parameter if gap.kind in ("unnamed", "unfillable") else None,
        choices=tuple(gap.choices) if gap.kind == "unnamed" else (),
        notes=tuple(Note(name=name, parts=parts) for name in names),
        displaces="hedge" if gap.near and not needs_kind(asked.wants) else "defer",
    )
