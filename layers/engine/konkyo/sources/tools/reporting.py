"""S8: what the chosen tool has to offer: its results as an answer, or why there is none."""

from datetime import datetime

from pydantic import JsonValue

from konkyo.answers.intent import Intent
from konkyo.contract.asking import Evidence
from konkyo.contract.policy import Glossary
from konkyo.sources.tools.calls import Reach
from konkyo.sources.tools.choosing import Picker, Tool
from konkyo.sources.tools.consulting import Consulted, Gap, Read
from konkyo.sources.tools.hearing import Hearing, Report
from konkyo.sources.tools.offers import CHECKED, Offer, Strength
from konkyo.sources.tools.wording import say
from konkyo.sources.tools.words import (
    asks_safety,
    needs_kind,
    spaced,
)

_WEAKEST_FIRST: tuple[Strength, ...] = ("defer", "hedge", "assert")
_SCORES = {"defer": 0.1, "hedge": 0.6, "assert": CHECKED}


def report(
    intent: Intent, consulted: Consulted, now: datetime, glossary: Glossary, reach: Reach, pick: Picker | None
) -> Offer | None:
    if (tool := consulted.tool) is None:
        return None
    if consulted.gap:
        return _about_gap(consulted.gap, tool, intent)
    results = [reach.tool(read.invocation) for read in consulted.reads]
    for read, each in zip(consulted.reads, results, strict=True):
        if error := each.error or (_is_anothers(read, each.result) and say("other", intent.language)):
            return _about_gap(Gap(kind="failed", error=error), tool, intent)
    hearing = Hearing(intent, tool, consulted.rest, now, glossary, pick if len(results) == 1 else None)
    reports = [hearing.of(read, each.result) for read, each in zip(consulted.reads, results, strict=True)]
    strength = min((each.strength for each in reports), key=_WEAKEST_FIRST.index)
    lines, judgement = [each.text for each in reports], asks_safety(intent.question)
    if strength == "defer":
        lines = [say("silent", intent.language, tool=tool.spec.name)]
    elif judgement:
        strength = "hedge"
    return Offer(
        kind=strength,
        text="\n\n".join([*lines, say("safety", intent.language)] if judgement else lines),
        evidence=tuple(_evidence(read, each) for read, each in zip(consulted.reads, reports, strict=True)),
        replaces="assert" if judgement and strength != "defer" else strength,
        verbatim=tool.use.verbatim and strength != "defer",
    )


def _about_gap(gap: Gap, tool: Tool, intent: Intent) -> Offer:
    language = intent.language
    parts = {
        "server": tool.server,
        "tool": tool.spec.name,
        "parameter": spaced(gap.parameter).removesuffix(" id"),
        "choices": ("、" if language == "ja" else ", ").join(gap.choices),
        "error": gap.error,
    }
    text = say(gap.kind, language, **parts)
    if gap.kind == "unlisted" and gap.choices:
        text += say("listed", language, **parts)
    asks = gap.kind in ("unnamed", "unfillable")
    return Offer(
        kind="ask" if asks else "defer",
        text=text,
        missing=gap.parameter if asks else None,
        failed=gap.kind == "failed",
        replaces="hedge" if gap.near and not needs_kind(intent.wants) else "defer",
    )


def _is_anothers(read: Read, result: JsonValue) -> bool:
    arguments = read.invocation.arguments
    if not isinstance(result, dict):
        return False
    keys = {name: name if name in result or not name.lower().endswith("id") else "id" for name in arguments}
    given = {name: result.get(key) for name, key in keys.items() if name.lower().endswith("id")}
    return any(isinstance(id, str | int) and str(id) != str(arguments[name]) for name, id in given.items())


def _evidence(read: Read, found: Report) -> Evidence:
    call = read.invocation
    return Evidence(
        id=":".join((f"{call.server}/{call.tool}", *map(str, call.arguments.values()))),
        source="tool",
        score=_SCORES[found.strength],
        content=found.content,
        source_uri=f"mcp://{call.server}/{call.tool}",
        headings=(read.name,) if read.name else (),
        position="",
    )
