"""Models called directly: typed decisions, chat and the drafting of rules. Each call is a record in the audit log."""

from typing import Annotated, Literal

from pydantic import Field, JsonValue

from konkyo.base.model import Model
from konkyo.contract.fields import Id
from konkyo.contract.model_calls import Called, Usage
from konkyo.contract.operation import Nothing, Operation
from konkyo.contract.rule_definition import Rule
from konkyo.contract.rules import MAX_RULE_BYTES
from konkyo.contract.typed_questions import Inquiry, TypedAnswer

CallType = Literal["decision", "chat", "drafting"]
CALL_PART = "call"
CALL_TYPES: tuple[CallType, ...] = ("decision", "chat", "drafting")

MAX_INQUIRY_BYTES = 128 * 1024
NO_EVIDENCE = "This is the model's own reply. It rests on no evidence, and nothing in it has been checked."


class SystemOne(Inquiry):
    model: Annotated[str, Field(max_length=400)] = Field(
        "default", description="A name from /v1/models. Any other stands for the default."
    )


class SystemOneReply(Model):
    model: str
    answers: dict[str, TypedAnswer]
    usage: Usage
    record_id: str


class ListedModel(Model):
    name: str
    description: str
    release_date: str


class ModelList(Model):
    models: list[ListedModel] = Field(description="The one that the engine itself uses comes first.")


class ChatMessage(Model):
    role: Literal["system", "user", "assistant"]
    content: Annotated[str, Field(pattern=r"\S")]


class Chat(Model):
    messages: list[ChatMessage] = Field(min_length=1, max_length=200)


class ChatReply(Model):
    content: str
    grounded: Literal[False] = False
    evidence: tuple[()] = ()
    notice: str = NO_EVIDENCE
    refused_by: str | None = Field(None, description="The taboo rule that matched. No model was called.")
    call: Called | None = None
    record_id: str


class PlainRule(Model):
    rule: Rule = Field(description="A statement, with any other fields but `expression`, `table` and `procedure`.")


class ComposedRule(Model):
    rule: Rule = Field(description="Saved as a draft. It has no effect until a person approves it.")
    revision: int
    calls: list[Called]
    record_id: str


class Regulation(Model):
    document: Annotated[str, Field(min_length=1, max_length=1000, description="A loaded file's name or title.")]


class DraftedRule(Model):
    rule: Rule = Field(description="Saved as a draft. It has no effect until a person approves it.")
    revision: int
    problems: tuple[str, ...] = Field(description="Why it was left as a plain statement. Empty if it has a formula.")


class ComposedRules(Model):
    document: str
    drafts: list[DraftedRule]
    without_obligation: list[str] = Field(description="The clauses in which the model found none.")
    unread: list[str] = Field(description="The clauses on which the model's reply failed, each with the reason.")
    calls: list[Called]


class CallId(Model):
    record_id: Id


class ModelCall(Model):
    format: Literal[1] = 1
    request: JsonValue
    outcome: JsonValue


class RecordedCall(ModelCall):
    record_id: str
    type: str
    time: str
    caller: str


SYSTEM_ONE = Operation(
    "system_one",
    "POST",
    "/v1/systemone",
    ("ask",),
    SystemOne,
    SystemOneReply,
    "Make typed decisions, in TypeSafe's format",
    max_bytes=MAX_INQUIRY_BYTES,
)
LIST_MODELS = Operation("list_models", "GET", "/v1/models", ("ask",), Nothing, ModelList, "List the decision models")
CHAT = Operation("chat", "POST", "/api/v1/chat", ("ask",), Chat, ChatReply, "Talk to the LLM, with no evidence")
COMPOSE_RULE = Operation(
    "compose_rule",
    "POST",
    "/api/v1/rules/compose",
    ("edit",),
    PlainRule,
    ComposedRule,
    "Have the LLM draft the expression or table for a statement",
    background=True,
    max_bytes=MAX_RULE_BYTES,
)
COMPOSE_RULES = Operation(
    "compose_rules",
    "POST",
    "/api/v1/rules/compose-document",
    ("edit",),
    Regulation,
    ComposedRules,
    "Have the LLM draft a rule for each obligation in a loaded document",
    background=True,
)
GET_CALL = Operation(
    "get_call", "GET", "/api/v1/calls/{record_id}", ("ask", "edit", "audit"), CallId, RecordedCall, "Read a model call"
)
