"""Plain conversation with the LLM."""

from collections.abc import Sequence

from konkyo.base.errors import BadInput
from konkyo.base.model import Model
from konkyo.contract.model_calls import Called
from konkyo.contract.models import ChatMessage
from konkyo.models.llm.client import Llm, shaped
from konkyo.models.llm.prompts import Message, Prompt

TASK = 'Carry on the conversation. Put your reply in the JSON field "reply".'


class Said(Model):
    reply: str


def prompt_of(messages: Sequence[ChatMessage]) -> Prompt:
    turns = tuple(Message(role=each.role, content=each.content) for each in messages if each.role != "system")
    if not turns or turns[-1].role != "user":
        raise BadInput("messages: the last one that is not a system message must be the user's.")
    system = "\n\n".join((*(each.content for each in messages if each.role == "system"), TASK))
    return Prompt(system=system, messages=turns, reply_schema=Said.model_json_schema())


def chat(llm: Llm, prompt: Prompt, deadline: float) -> tuple[str, Called]:
    said, called = llm.generate(prompt, deadline, shaped(Said))
    return said.reply if said else "", called
