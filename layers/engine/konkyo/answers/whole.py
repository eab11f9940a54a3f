"""An answer that rests on a verbatim document becomes all of that document."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from konkyo.answers.judgement import Judgement, Note, Span
from konkyo.sources.candidate import Candidate
from konkyo.sources.verbatim import EntryName, Whole, is_verbatim


def in_full(
    judgement: Judgement,
    candidates: Mapping[str, Candidate],
    patterns: Sequence[str],
    read: Callable[[EntryName], Whole],
) -> tuple[Judgement, list[Candidate]]:
    """Also the candidates that now hold a whole document."""
    whole: dict[str, Candidate] = {}

    def widened(spans: Iterable[Span]) -> tuple[Span, ...]:
        found = []
        for span in spans:
            passage = (candidate := candidates[span.id]).passage
            if candidate.origin != "knowledge" or not is_verbatim(passage, patterns):
                found.append(span)
            elif passage.entry_id not in whole:
                content = read(EntryName(id=passage.entry_id, source_uri=passage.source_uri)).content or ""
                entire = passage.model_copy(update={"content": content, "position": "", "cells": ()})
                whole[passage.entry_id] = candidate.model_copy(update={"passage": entire})
                found.append(Span(id=span.id, start=0, end=len(content)))
        return tuple(found)

    spans, conflicts = widened(judgement.spans), widened(judgement.conflicts)
    if not whole:
        return judgement, []
    if too_long := [each.passage.source_uri for each in whole.values() if not each.passage.content]:
        return judgement.limited("defer", Note(name="too long", parts={"source": too_long[0]})), []
    found = judgement.model_copy(update={"spans": spans, "conflicts": conflicts, "verbatim": True})
    return found.limited("hedge" if judgement.conflicts else "assert"), list(whole.values())
