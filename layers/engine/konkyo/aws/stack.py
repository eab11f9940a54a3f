"""A deployment as CloudFormation knows it."""

from dataclasses import dataclass
from typing import Any, Self

from botocore.exceptions import ClientError
from pydantic.alias_generators import to_pascal

from konkyo.base.errors import BadInput
from konkyo.storage.aws import Resources
from konkyo.storage.aws.clients import Clients, code_of, translated

FAILED_CREATION = ("ROLLBACK_COMPLETE", "ROLLBACK_FAILED")


@dataclass(frozen=True)
class Stack:
    parameters: dict[str, str]
    outputs: dict[str, str]

    @classmethod
    def find(cls, clients: Clients, name: str) -> Self | None:
        """None until it has been created successfully."""
        found = _described(clients, name)
        parameters = {each["ParameterKey"]: each["ParameterValue"] for each in found.get("Parameters", ())}
        outputs = {each["OutputKey"]: each["OutputValue"] for each in found.get("Outputs", ())}
        failed = found.get("StackStatus") in FAILED_CREATION
        if (outputs or failed) and "SealLockDays" not in parameters:
            raise BadInput(f"The stack {name} is not one of Konkyo's. Choose another name with --stack.")
        return cls(parameters, outputs) if outputs and not failed else None

    @property
    def resources(self) -> Resources:
        return Resources(**{field: self.outputs[to_pascal(field)] for field in Resources.model_fields})

    def url(self, clients: Clients) -> str:
        """Under an emulator, which has no TLS, the addresses in the outputs would lead to the real AWS."""
        endpoint = clients("apigateway").meta.endpoint_url
        if endpoint.startswith("https://"):
            return self.outputs["Url"]
        gateway = self.outputs["GatewayUrl"].removeprefix("https://").partition(".")[0]
        return f"{endpoint.rstrip('/')}/_aws/execute-api/{gateway}/live"

    def key(self, clients: Clients) -> str:
        with translated():
            return str(clients("secretsmanager").get_secret_value(SecretId=self.outputs["OwnerSecret"])["SecretString"])


def first_failure(clients: Clients, name: str) -> tuple[str, str] | None:
    """The resource at which the last creation or update went wrong, and why. The others were only cancelled."""
    if not _described(clients, name):
        return None
    failure = None
    with translated():
        pages = clients("cloudformation").get_paginator("describe_stack_events").paginate(StackName=name)
        for event in pages.search("StackEvents"):
            resource, status = event["LogicalResourceId"], event["ResourceStatus"]
            if resource == name and status in ("CREATE_IN_PROGRESS", "UPDATE_IN_PROGRESS"):
                break
            if resource != name and status in ("CREATE_FAILED", "UPDATE_FAILED"):
                failure = resource, event.get("ResourceStatusReason", "")
    return failure


def remove_failed(clients: Clients, name: str) -> bool:
    """CloudFormation cannot try a failed creation again, and such a stack has never held anything."""
    if _described(clients, name).get("StackStatus") not in FAILED_CREATION:
        return False
    with translated():
        clients("cloudformation").delete_stack(StackName=name)
        clients("cloudformation").get_waiter("stack_delete_complete").wait(StackName=name, WaiterConfig={"Delay": 3})
    return True


def _described(clients: Clients, name: str) -> Any:
    with translated():
        try:
            return clients("cloudformation").describe_stacks(StackName=name)["Stacks"][0]
        except ClientError as error:
            if code_of(error) != "ValidationError":
                raise
            return {}
