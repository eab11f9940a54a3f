"""An AWS account and region, and whether a stack can be made there."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any

import boto3
from botocore.exceptions import ClientError

from konkyo.aws.sam import Sam
from konkyo.base.errors import BadInput, Unavailable
from konkyo.sdk.checkup import Doubt, Finding, findings
from konkyo.storage.aws.clients import PATIENT, Clients, code_of, translated

STACK_NAME = re.compile("[A-Za-z][A-Za-z0-9-]{0,39}")
"""With the region, it names a CloudFront origin access control, in at most 64 characters."""
SERVICES = ("apigateway", "cloudformation", "dynamodb", "kms", "lambda", "secretsmanager", "stepfunctions")
PROVISIONED_FUNCTIONS = 3
KEPT_UNRESERVED = 100
"""Lambda lets no function take the account's last executions."""
CODE_BYTES = 500 * 10**6
UNRESERVED = "UnreservedConcurrentExecutions"
ASK_FOR_MORE = "Ask for more under Lambda's concurrent executions in Service Quotas."


class Account:
    def __init__(self, region: str | None) -> None:
        with translated():
            self._session = boto3.Session(region_name=region)
        if not self._session.region_name:
            raise BadInput("Name a region with --region or AWS_DEFAULT_REGION.")
        self.region: str = self._session.region_name
        self.clients = Clients(self._session, default=PATIENT)

    def examine(self, name: str) -> Iterator[Finding]:
        """For a stack with this name. Nothing is asked of a region that there is not."""
        for first in findings([("region", self._region), ("credentials", self._credentials)]):
            yield first
            if first.result == "failed":
                return
        yield from findings(
            [
                ("stack name", lambda: _name(name)),
                ("concurrency", self._concurrency),
                ("code storage", self._code_storage),
                ("tools", _tools),
            ]
        )

    def check_provisioned(self, copies: str) -> None:
        if not copies.isdecimal():
            raise BadInput("ProvisionedConcurrency takes a whole number.")
        needed = PROVISIONED_FUNCTIONS * int(copies) + KEPT_UNRESERVED
        with suppress(Doubt):
            if (free := self._lambda["AccountLimit"][UNRESERVED]) < needed:
                raise BadInput(f"ProvisionedConcurrency needs {needed}, and there are {free}. {ASK_FOR_MORE}")

    def has_layer(self, layer: str) -> bool:
        client = self.clients("lambda")
        with translated():
            try:
                found = client.get_layer_version_by_arn(Arn=f"arn:{client.meta.partition}:lambda:{self.region}:{layer}")
            except ClientError as error:
                if code_of(error) not in ("AccessDeniedException", "ResourceNotFoundException"):
                    raise
                return False
        # An emulator may make up an empty layer for any name.
        return bool(found["Content"].get("CodeSize"))

    def _region(self) -> str:
        partitions = self._session.get_available_partitions()
        for service in SERVICES:
            if not any(self.region in self._session.get_available_regions(service, each) for each in partitions):
                raise BadInput(f"The AWS SDK knows of no {service} in {self.region}. Check the region's name.")
        return self.region

    def _credentials(self) -> str:
        try:
            with translated():
                return str(self.clients("sts").get_caller_identity()["Arn"])
        except Unavailable as error:
            raise BadInput(f"{error.message.rstrip('.')}. Run `aws login`, or set AWS_PROFILE.") from None

    def _concurrency(self) -> str:
        if (free := self._lambda["AccountLimit"][UNRESERVED]) < KEPT_UNRESERVED:
            raise Doubt(f"{free} functions can run at once, and a question takes two. {ASK_FOR_MORE}")
        return f"{free:,} functions can run at once"

    def _code_storage(self) -> str:
        free = self._lambda["AccountLimit"]["TotalCodeSize"] - self._lambda["AccountUsage"]["TotalCodeSize"]
        if free < CODE_BYTES:
            raise BadInput("Lambda has no room for the layers. Delete old versions of functions and layers.")
        return f"{free // 10**9:,} GB are free"

    @cached_property
    def _lambda(self) -> Any:
        try:
            with translated():
                return self.clients("lambda").get_account_settings()
        except Unavailable as error:
            raise Doubt(f"the quota cannot be read. {error.message}") from None


def _name(name: str) -> str:
    if not STACK_NAME.fullmatch(name):
        raise BadInput("Give --stack up to 40 letters, digits and hyphens, starting with a letter.")
    return name


def _tools() -> str:
    Sam()
    return "the SAM CLI and Python 3.13 are there"
