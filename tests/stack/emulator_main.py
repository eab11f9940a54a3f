"""Starts ministack, under its own interpreter, with four IAM checks, a throttle and a refusal made like AWS's.

Without them the template's policies could be tested only by loosening them, and its retries not at all.
"""

import json
import re
import sys
import tempfile
import venv

from ministack import app
from ministack.core import iam_actions
from ministack.services import stepfunctions
from ministack.services.cloudformation import provisioners

STATEMENT = re.compile(r'\s*(INSERT|UPDATE|DELETE|SELECT)\b[^"]*"([^"]+)"', re.IGNORECASE)
LISTS = {"ExecuteTransaction": "TransactStatements", "BatchExecuteStatement": "Statements", "ExecuteStatement": None}

stock_checks = iam_actions.dynamodb_transaction_checks
stock_context = iam_actions.s3_service_context
stock_dynamodb_context = iam_actions.dynamodb_service_context
stock_origin = app.pin_request_origin
stock_call = stepfunctions._call_lambda
distributions = provisioners._RESOURCE_HANDLERS["AWS::CloudFront::Distribution"]
stock_distribution = distributions["create"]


def partiql_checks(action, body, region, account):
    """AWS checks PartiQLInsert, PartiQLUpdate and so on for each statement, on its table. ministack checks the name
    of the call on no table, so a role could either append nothing or change everything."""
    operation = action.removeprefix("dynamodb:")
    if operation not in LISTS:
        return stock_checks(action, body, region, account)
    request = json.loads(body)
    statements = request[LISTS[operation]] if LISTS[operation] else [request]
    return [
        (f"dynamodb:PartiQL{verb.title()}", f"arn:aws:dynamodb:{region}:{account}:table/{table}")
        for verb, table in (STATEMENT.match(each["Statement"]).groups() for each in statements)
    ]


def dynamodb_context(body):
    """AWS lets a policy see the partition key. Only the catalog's is asked about."""
    request = json.loads(body or "{}")
    space = (request.get("Item") or request.get("Key") or {}).get("space")
    return stock_dynamodb_context(body) | ({"dynamodb:LeadingKeys": [space["S"]]} if space else {})


def s3_context(action, query, path="", headers=None):
    """AWS lets a policy see If-None-Match."""
    condition = (headers or {}).get("if-none-match")
    return stock_context(action, query, path, headers) | ({"s3:if-none-match": condition} if condition else {})


def origin(address, _secure):
    """The buckets refuse plain HTTP, so loopback has to count as TLS."""
    stock_origin(address, True)


def call_lambda(function, event):
    """A task that Lambda throttles fails under the name that a Retry has to give."""
    try:
        return stock_call(function, event)
    except stepfunctions._ExecutionError as error:
        if "TooManyRequestsException" not in error.cause:
            raise
        raise stepfunctions._ExecutionError("Lambda.TooManyRequestsException", error.cause) from None


def create_distribution(logical_id, properties, stack_name):
    if stack_name == "unverified":
        raise ValueError("Your account must be verified before you can add new CloudFront resources.")
    return stock_distribution(logical_id, properties, stack_name)


distributions["create"] = create_distribution
stepfunctions._call_lambda = call_lambda
iam_actions.dynamodb_transaction_checks = partiql_checks
iam_actions.dynamodb_service_context = dynamodb_context
iam_actions.s3_service_context = s3_context
app.pin_request_origin = origin

# Functions would run on this interpreter, whose libraries could hide one that their layers lack.
bare = tempfile.mkdtemp(prefix="python-")
venv.create(bare, symlinks=True)
sys.executable = f"{bare}/bin/python"

app.main()
