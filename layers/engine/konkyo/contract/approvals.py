"""The second approver: changes that wait until someone other than their author agrees."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field, JsonValue

from konkyo.base.model import Model
from konkyo.contract.operation import Caller, Nothing, Operation


class ApprovalPolicy(Model):
    required: bool = Field(strict=True)


class ApprovalId(Model):
    approval_id: Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]


class Approval(ApprovalId):
    operation: str
    summary: str
    author: Caller
    created: datetime
    state: Literal["waiting", "approved", "rejected", "lapsed"] = "waiting"


class Approvals(ApprovalPolicy):
    waiting: list[Approval] = Field(description="Your own, and those that you could approve. Oldest first.")


class ApprovalDetail(Approval):
    request: JsonValue
    whole: bool = Field(description="False if it was so large that its longest values are cut short here.")


class Approved(Approval):
    result: JsonValue = Field(description="The operation's own response, if it is one that quotes no text.")


PATH = "/api/v1/approvals"
ONE = f"{PATH}/{{approval_id}}"
LIST_APPROVALS = Operation("list_approvals", "GET", PATH, ("edit", "audit"), Nothing, Approvals, "List what waits")
GET_APPROVAL = Operation("get_approval", "GET", ONE, ("edit",), ApprovalId, ApprovalDetail, "Read a waiting change")
APPROVE_CHANGE = Operation(
    "approve_change", "POST", f"{ONE}/approve", ("edit",), ApprovalId, Approved, "Approve a change", background=True
)
REJECT_CHANGE = Operation("reject_change", "POST", f"{ONE}/reject", ("edit",), ApprovalId, Approval, "Drop a change")
REQUIRE_APPROVAL = Operation(
    "require_approval", "POST", PATH, ("admin",), ApprovalPolicy, ApprovalPolicy, "Switch the second approver on or off"
)
