"""An LLM's reading of what a question is after."""

from konkyo.base.model import Model
from konkyo.contract.model_calls import Called
from konkyo.models.llm.client import Llm, shaped
from konkyo.models.llm.prompts import Prompt

MOST_KEYWORDS = 12
LONGEST_KEYWORD = 40

TASK = f"""
Someone has put a `question` to a search of their organisation's documents: work rules, policies, contracts, manuals.
Do not answer it. Give `keywords`: up to {MOST_KEYWORDS} words or short phrases that a passage which answers it would
be likely to use. Include the formal terms for everyday ones, and the main terms in both English and Japanese.
"""


class Asked(Model):
    question: str


class Keywords(Model):
    keywords: list[str]


class Suggestion(Called):
    keywords: tuple[str, ...] = ()


def suggest(llm: Llm, asked: Asked, deadline: float) -> Suggestion:
    reply, called = llm.generate(
        Prompt.about(TASK, dict(asked), Keywords.model_json_schema()), deadline, shaped(Keywords)
    )
    words = dict.fromkeys(word.strip() for word in (reply.keywords if reply else ()))
    kept = [word for word in words if 0 < len(word) <= LONGEST_KEYWORD]
    return Suggestion(**dict(called), keywords=tuple(kept[:MOST_KEYWORDS]))
