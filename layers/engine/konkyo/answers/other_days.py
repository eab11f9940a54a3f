"""A question that names another time in its words is still answered for today. The asker has to be told so."""

import re
from collections.abc import Mapping

from konkyo.answers.judgement import Judgement, Note
from konkyo.base.text import fold
from konkyo.language.aspects import in_another_tense
from konkyo.sources.candidate import Candidate

_PERIOD = re.compile(
    r"\b(?:in|during|as of|before|until) (?:[a-z]{3,9} |fy ?)?(?:19|20)\d\d\b|\b(?:last|next) (?:year|month)\b"
    r"|\b(?:years?|months?) ago\b|\bpreviously\b"
    r"|(?:(?:19|20)\d\d|令和\d\d?|平成\d\d?)年|[昨去来]年|前年度|[先来]月|当時|改[定正訂]前"
)


def for_today_only(judgement: Judgement, question: str, candidates: Mapping[str, Candidate]) -> Judgement:
    """Text with a first day may not be what held at the time that was asked about, unless it names that time."""
    if not (period := _PERIOD.search(fold(question))):
        return judgement
    cited = [candidates[span.id].passage for span in judgement.spans]
    is_dated = any(each.valid_from and period[0] not in fold(each.content) for each in cited)
    if is_dated and in_another_tense(question):
        return judgement.limited("hedge", Note(name="today's text"), Note(name="as of"))
    return judgement.limited("assert", Note(name="as of"))
