"""What AWS refuses when a stack is created, though the emulator and `sam validate --lint` let it pass."""

import re
import string

from konkyo.aws import machine
from konkyo.aws.account import STACK_NAME
from konkyo.aws.parameters import MAX_ENCODED_CHARS
from tests.stack.storage import resources, template

LONGEST = {"AWS::StackName": "a" * 40, "AWS::Region": "ap-southeast-7"}


def properties(kind):
    return [each.get("Properties", {}) for each in resources(kind).values()]


def within(value, key):
    """Every mapping in a value that has this key."""
    children = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    own = [value] if isinstance(value, dict) and key in value else []
    return own + [found for child in children for found in within(child, key)]


def test_a_generated_secret_keeps_a_character_of_every_kind_that_it_requires():
    kinds = {"Punctuation": string.punctuation, "Numbers": string.digits}
    kinds |= {"Uppercase": string.ascii_uppercase, "Lowercase": string.ascii_lowercase}
    for recipe in (each["GenerateSecretString"] for each in properties("AWS::SecretsManager::Secret")):
        for kind, characters in kinds.items():
            assert recipe.get(f"Exclude{kind}") or set(characters) - set(recipe.get("ExcludeCharacters", "")), kind


def test_nothing_outlives_or_blocks_the_rollback_of_a_failed_creation():
    assert "Retain" not in [each.get("DeletionPolicy") for each in template()["Resources"].values()]
    assert within(template(), "DeletionProtectionEnabled") == []


def test_every_policy_names_its_version_and_uses_arns_and_prefixed_actions():
    for policy in within(template()["Resources"], "Statement"):
        assert policy["Version"] == "2012-10-17"
        for statement in policy["Statement"]:
            actions, named = (v if isinstance(v := statement[k], list) else [v] for k in ("Action", "Resource"))
            assert all(re.fullmatch(r"[a-z0-9]+:[A-Za-z*]+", action) for action in actions)
            assert all(isinstance(each, dict) or each == "*" for each in named)


def test_a_resource_that_takes_a_parameter_which_may_be_none_is_conditional():
    optional = [{"Ref": name} for name in template()["Parameters"] if name.endswith(("Arns", "Email"))]
    for name, resource in template()["Resources"].items():
        assert "Condition" in resource or not any(each in optional for each in within(resource, "Ref")), name


def test_every_function_is_within_a_new_accounts_limits():
    shared, managed_by_sam = template()["Globals"]["Function"], 2
    for own in properties("AWS::Serverless::Function"):
        assert (shared | own)["MemorySize"] <= 3008
        assert (shared | own)["Timeout"] <= 900
        assert len(shared["Layers"] + own.get("Layers", [])) <= 5
        assert managed_by_sam + sum("Statement" not in policy for policy in own["Policies"]) <= 10
        variables = shared["Environment"]["Variables"] | own.get("Environment", {}).get("Variables", {})
        sizes = (len(name) + (len(value) if isinstance(value, str) else 90) for name, value in variables.items())
        assert MAX_ENCODED_CHARS + sum(sizes) <= 4096


def test_the_longest_stack_name_fits_the_names_that_are_made_of_it():
    assert [bool(STACK_NAME.fullmatch(LONGEST["AWS::StackName"] + more)) for more in ("", "a")] == [True, False]
    names = [each[key] for key in ("Name", "LayerName") for each in within(template()["Resources"], key)]
    for pattern in (each["Sub"] for each in names if isinstance(each, dict) and "Sub" in each):
        assert re.fullmatch(r"[\w-]{1,64}", re.sub(r"\${(.*?)}", lambda found: LONGEST[found[1]], pattern))


def test_a_table_defines_just_the_attributes_that_its_keys_use():
    for table in properties("AWS::DynamoDB::Table"):
        defined = sorted(each["AttributeName"] for each in table["AttributeDefinitions"])
        assert defined == sorted({each["AttributeName"] for each in within(table, "KeyType")})
        for projection in within(table, "ProjectionType"):
            assert ("NonKeyAttributes" in projection) == (projection["ProjectionType"] == "INCLUDE")


def test_a_buckets_lock_and_lifecycle_rules_go_together():
    for bucket in properties("AWS::S3::Bucket"):
        assert not bucket.get("ObjectLockEnabled") or bucket["VersioningConfiguration"] == {"Status": "Enabled"}
        rules = within(bucket, "Id")
        assert len({rule["Id"] for rule in rules}) == len(rules)
        assert not any({"ExpiredObjectDeleteMarker", "ExpirationInDays"} <= rule.keys() for rule in rules)


def test_an_alarm_looks_at_whole_minutes_within_a_day():
    for alarm in properties("AWS::CloudWatch::Alarm"):
        assert (alarm["Period"] % 60, alarm["Period"] * alarm["EvaluationPeriods"] <= 86_400) == (0, True)
        assert ("Statistic" in alarm) != ("ExtendedStatistic" in alarm)


def test_each_behaviour_of_the_distribution_has_its_own_path_an_origin_and_a_cache_policy():
    [distribution] = properties("AWS::CloudFront::Distribution")
    behaviours, origins = within(distribution, "TargetOriginId"), within(distribution, "DomainName")
    assert len({each.get("PathPattern") for each in behaviours if "CachePolicyId" in each}) == len(behaviours)
    assert {each["TargetOriginId"] for each in behaviours} == {each["Id"] for each in origins}
    assert all(("S3OriginConfig" in each) != ("CustomOriginConfig" in each) for each in origins)


def test_the_state_machine_is_one_that_express_workflows_take():
    whole = machine.definition()
    names = [name for scope in within(whole, "States") for name in scope["States"]]
    assert (len(set(names)), max(map(len, names)) <= 80, whole["TimeoutSeconds"] <= 300) == (len(names), True, True)
    for task in within(whole, "Resource"):
        assert ("Next" in task) != ("End" in task)
        assert ("TimeoutSeconds" in task) != ("TimeoutSecondsPath" in task)
        for handlers in (task["Retry"], task.get("Catch", [])):
            assert all("States.ALL" not in each["ErrorEquals"] for each in handlers[:-1])
