"""Each role's own credentials, against the emulator's IAM."""

import json

import pytest
from botocore.exceptions import ClientError

from konkyo.aws.machine import WARM_ONLY
from konkyo.storage.aws.clients import Clients, code_of
from konkyo.storage.aws.dynamo import encode
from konkyo.storage.aws.seals import key_of
from tests.stack.built import FUNCTIONS

VERIFYING = {"api", "verifier", "worker"}
OWNER_MAY_ASSUME = {"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": {"AWS": "*"}}


@pytest.fixture(scope="module")
def roles(stack):
    iam, clients = stack.emulator.client("iam"), {}
    for name, logical in {"pipeline": "PipelineRole", **{f: f"{f.title()}FunctionRole" for f in FUNCTIONS}}.items():
        role = iam.get_role(RoleName=stack.ids[logical])["Role"]
        trust = role["AssumeRolePolicyDocument"]
        opened = trust | {"Statement": [*trust["Statement"], OWNER_MAY_ASSUME]}
        iam.update_assume_role_policy(RoleName=role["RoleName"], PolicyDocument=json.dumps(opened))
        keys = stack.emulator.client("sts").assume_role(RoleArn=role["Arn"], RoleSessionName="test")["Credentials"]
        iam.update_assume_role_policy(RoleName=role["RoleName"], PolicyDocument=json.dumps(trust))
        session = stack.emulator.session(keys["AccessKeyId"], keys["SecretAccessKey"], keys["SessionToken"])
        clients[name] = Clients(session, stack.emulator.endpoint)
    return clients


def allowed(roles, service, method, **arguments):
    """The roles that IAM lets make this call, whether or not the call then succeeds."""
    names = set()
    for name, clients in roles.items():
        try:
            getattr(clients(service), method)(**arguments)
        except ClientError as error:
            if "AccessDenied" in code_of(error):
                continue
        names.add(name)
    return names


def test_no_role_can_update_overwrite_or_delete_a_record(stack, roles):
    table = stack.storage.resources.chain_table
    row = next(each for each in stack.storage.rows(table) if "hash" in each)
    key, forged = encode({"pk": row["pk"], "seq": row["seq"]}), encode(row | {"hash": "forged"})
    where = f"WHERE pk = '{row['pk']}' AND seq = {row['seq']}"
    statements = [f"""UPDATE "{table}" SET "type" = 'forged' {where}""", f'DELETE FROM "{table}" {where}']
    calls = [
        ("put_item", {"TableName": table, "Item": forged}),
        ("update_item", {"TableName": table, "Key": key, "UpdateExpression": "REMOVE prev"}),
        ("delete_item", {"TableName": table, "Key": key}),
        ("batch_write_item", {"RequestItems": {table: [{"PutRequest": {"Item": forged}}]}}),
        ("transact_write_items", {"TransactItems": [{"Delete": {"TableName": table, "Key": key}}]}),
        ("delete_table", {"TableName": table}),
        *(("execute_statement", {"Statement": each}) for each in statements),
        *(("execute_transaction", {"TransactStatements": [{"Statement": each}]}) for each in statements),
    ]
    for method, arguments in calls:
        assert allowed(roles, "dynamodb", method, **arguments) == set(), method
    insert = f"""INSERT INTO "{table}" VALUE {{'pk': '{row["pk"]}', 'seq': {row["seq"]}}}"""
    assert allowed(roles, "dynamodb", "execute_statement", Statement=insert) == {"api", "end", "worker"}
    assert row in stack.storage.rows(table)


def test_only_the_sealer_signs_and_nobody_replaces_or_deletes_a_seal(stack, roles):
    stack.invoke("sealer", {})
    names, seals = stack.storage.resources, stack.storage.open().seals
    first, place = seals.get("seals", 1), {"Bucket": names.seal_bucket, "Key": key_of("seals", 1)}
    signing = {"KeyId": names.signing_key, "Message": b"x", "SigningAlgorithm": "ED25519_SHA_512"}
    assert allowed(roles, "kms", "sign", **signing) == {"sealer"}
    assert allowed(roles, "s3", "put_object", **place, Body=b"x", IfNoneMatch="*") == {"sealer"}
    assert allowed(roles, "s3", "put_object", **place, Body=b"x") == set()
    assert allowed(roles, "s3", "delete_object", **place) == set()
    assert first
    assert seals.get("seals", 1) == first


def test_no_role_can_scan_a_table_but_the_catalog_to_verify_it(stack, roles):
    names = stack.storage.resources
    for table in (names.chain_table, names.payload_table, names.catalog_table):
        scanners = VERIFYING if table == names.catalog_table else set()
        assert allowed(roles, "dynamodb", "scan", TableName=table) == scanners
        assert allowed(roles, "dynamodb", "execute_statement", Statement=f'SELECT * FROM "{table}"') == set()


def test_whoever_reads_blobs_can_list_them_as_s3_otherwise_calls_a_missing_one_forbidden(stack, roles):
    bucket = stack.storage.resources.data_bucket
    readers = allowed(roles, "s3", "get_object", Bucket=bucket, Key="runs/x")
    readers |= allowed(roles, "s3", "get_object", Bucket=bucket, Key="payloads/x")
    assert readers == set(FUNCTIONS) == allowed(roles, "s3", "list_objects_v2", Bucket=bucket, MaxKeys=1)


@pytest.mark.parametrize(
    ("space", "writers"),
    [
        ("keys", {"api", "worker"}),
        ("audit", {"api", "worker", "verifier"}),
        ("progress/x", set(FUNCTIONS) - {"sealer", "verifier"}),
    ],
)
def test_a_role_writes_only_its_own_part_of_the_catalog(stack, roles, space, writers):
    never = {"ConditionExpression": "attribute_exists(revision)", "Item": encode({"space": space, "key": "absent"})}
    assert allowed(roles, "dynamodb", "put_item", TableName=stack.storage.resources.catalog_table, **never) == writers


def test_text_and_secrets_are_open_only_to_the_roles_that_need_them(stack, roles):
    names = stack.storage.resources
    readers = allowed(roles, "dynamodb", "get_item", TableName=names.payload_table, Key=encode({"id": "x"}))
    assert readers == {"api", "end", "sealer", "translate", "verifier", "worker"}
    # S9 reads a document that is marked to be given whole.
    readers = allowed(roles, "s3", "get_object", Bucket=names.data_bucket, Key="knowledge/x")
    assert readers == {"merge", *VERIFYING}
    assert allowed(roles, "s3", "delete_object", Bucket=names.data_bucket, Key="models/x") == set()
    assert allowed(roles, "secretsmanager", "get_secret_value", SecretId=stack.ids["OwnerSecret"]) == {"api"}


def test_only_the_api_may_start_a_second_run_of_itself(stack, roles):
    itself = {"FunctionName": f"{stack.ids['ApiFunction']}:live", "Payload": json.dumps(WARM_ONLY)}
    assert allowed(roles, "lambda", "invoke", **itself) == {"api"}
