"""What the committed files must say. These need no emulator."""

import base64
import json
import re
import zlib

import pytest

from konkyo.api.guard import CONTENT_SECURITY_POLICY
from konkyo.aws import machine
from konkyo.aws.api import UPLOAD_TOO_LARGE
from konkyo.aws.settings import Settings, decode_models, encode_models
from konkyo.models.settings import ModelSettings
from konkyo.pipeline.table import LAST, STAGES
from konkyo.service.core import operations
from tests.stack.storage import resources, template
from tests.support import ROOT


def test_the_committed_state_machine_is_what_the_stage_table_gives():
    assert (ROOT / "functions/state_machine.asl.json").read_text() == machine.text(), "run `make machine`"


def test_every_transition_leads_to_a_state_and_every_state_is_reached():
    whole = machine.definition()
    for scope in (whole, *whole["States"]["Warm"]["Branches"]):
        reached, waiting = set(), [scope["StartAt"]]
        while waiting:
            if (name := waiting.pop()) not in reached:
                reached.add(name)
                state = scope["States"][name]
                turns = (state, *state.get("Choices", ()), *state.get("Catch", ()))
                waiting += [turn[key] for turn in turns for key in ("Next", "Default") if key in turn]
        assert reached == scope["States"].keys()


def test_every_stage_has_its_function_and_a_route_to_the_record():
    states, given = machine.definition()["States"], template()["Resources"]["Pipeline"]["Properties"]
    for stage in STAGES:
        [target] = given["DefinitionSubstitutions"][stage.name].values()
        assert template()["Resources"][target.split(".")[0]]["Properties"]["Handler"] == f"{stage.name}.handler"
        if stage is not LAST:
            [catch] = states[f"{stage.id} {stage.name}"]["Catch"]
            assert (catch["ErrorEquals"], catch["Next"]) == (["States.ALL"], "S13 end")


def test_every_function_has_a_handler_file_and_a_sample_event():
    handlers = {each["Properties"]["Handler"].split(".")[0] for each in resources("AWS::Serverless::Function").values()}
    assert handlers == {path.stem for path in (ROOT / "functions").glob("*.py")}
    assert handlers | {"env"} == {path.stem for path in (ROOT / "events").glob("*.json")}


def test_the_env_vars_file_names_every_setting():
    given = json.loads((ROOT / "events/env.json").read_text())["Parameters"]
    assert set(given) == {f"KONKYO_{field.upper()}" for field in Settings.model_fields}


@pytest.mark.parametrize("wanted", sorted((ROOT / "layers").glob("*/requirements.txt")), ids=lambda p: p.parent.name)
def test_a_layer_takes_every_version_from_the_projects_pins(wanted):
    pins = ROOT / "requirements/run.txt"
    assert wanted.with_name("constraints.txt").resolve() == pins.resolve()
    names = {line for line in wanted.read_text().splitlines() if not line.startswith("#")}
    assert names <= set(re.findall(r"^([\w-]+)==", pins.read_text(), re.MULTILINE))


def test_data_is_encrypted_recoverable_private_and_outlives_the_stack():
    tables, buckets = resources("AWS::DynamoDB::Table"), resources("AWS::S3::Bucket")
    for each in (tables | buckets | resources("AWS::KMS::Key")).values():
        assert (each["DeletionPolicy"], each["UpdateReplacePolicy"]) == ("RetainExceptOnCreate", "Retain")
    for each in tables.values():
        assert each["Properties"]["SSESpecification"]["SSEEnabled"]
        assert each["Properties"]["PointInTimeRecoverySpecification"]["PointInTimeRecoveryEnabled"]
    for each in buckets.values():
        assert each["Properties"]["BucketEncryption"]
        assert list(each["Properties"]["PublicAccessBlockConfiguration"].values()) == [True] * 4


def test_an_alias_follows_every_change_of_code_or_layer():
    assert all(
        each["Properties"]["PublishLambdaVersion"] for each in resources("AWS::Serverless::LayerVersion").values()
    )
    for each in resources("AWS::Serverless::Function").values():
        if "AutoPublishAlias" in (properties := each["Properties"]):
            assert properties["AutoPublishAliasAllProperties"]
            # It would replace the hash of the properties, not add to it.
            assert "AutoPublishCodeSha256" not in properties


def test_step_functions_logs_no_data():
    assert template()["Resources"]["Pipeline"]["Properties"]["Logging"]["IncludeExecutionData"] is False


def test_cloudfront_caches_only_the_console_and_sends_the_servers_policy():
    config = template()["Resources"]["Distribution"]["Properties"]["DistributionConfig"]
    default, caching_disabled = config["DefaultCacheBehavior"], "4135ea2d-6df8-44a3-9df3-4b5a84be39ad"
    assert (default["TargetOriginId"], default["CachePolicyId"]) == ("api", caching_disabled)
    assert {each["TargetOriginId"] for each in config["CacheBehaviors"]} == {"console"}
    kept = {each["ErrorCode"]: each["ErrorCachingMinTTL"] for each in config["CustomErrorResponses"]}
    assert kept == dict.fromkeys((404, 414, 500, 501, 502, 503, 504), 0)
    assert CONTENT_SECURITY_POLICY in json.dumps(template()["Resources"]["ConsoleHeaders"])


def test_the_gateways_own_errors_are_problem_documents():
    responses = template()["Resources"]["Gateway"]["Properties"]["GatewayResponses"]
    bodies = {
        each["StatusCode"]: json.loads(each["ResponseTemplates"]["application/json"]) for each in responses.values()
    }
    assert all(body["status"] == status for status, body in bodies.items())
    assert bodies.keys() == {405, 413, 429, 503, 504}
    assert bodies[413]["detail"] == UPLOAD_TOO_LARGE


def test_the_gateway_has_a_route_for_every_method_and_is_deployed_whenever_its_routes_may_change():
    events = template()["Resources"]["ApiFunction"]["Properties"]["Events"].values()
    routed = {each["Properties"]["Method"].upper() for each in events if "/{proxy+}" in each["Properties"].values()}
    assert {each.method for each in operations().values()} == routed
    assert template()["Resources"]["Gateway"]["Properties"]["AlwaysDeploy"]


def test_every_function_that_a_question_needs_is_kept_warm_and_never_by_a_request():
    states = machine.definition()["States"]
    branches = [branch["States"].values() for branch in states["Warm"]["Branches"]]
    warmed = [state["Resource"] for branch in branches for state in branch if "Resource" in state]
    assert sorted(warmed) == sorted(f"${{{stage.name}}}" for stage in STAGES)
    assert states["Request?"]["Choices"] == [{"Variable": "$.next", "IsPresent": True, "Next": "S1 receive"}]
    for name in ("Pipeline", "ApiFunction", "StreamFunction"):
        schedule = template()["Resources"][name]["Properties"]["Events"]["KeepWarm"]["Properties"]
        assert (schedule["Schedule"], json.loads(schedule["Input"])) == ("rate(5 minutes)", machine.WARM_ONLY)


def test_all_schedules_at_once_leave_a_new_account_room_for_a_question():
    functions = resources("AWS::Serverless::Function").values()
    events = [event for each in functions for event in each["Properties"].get("Events", {}).values()]
    assert machine.WARMED_AT_ONCE + sum(event["Type"] == "Schedule" for event in events) + 2 <= 10


def test_a_401_through_cloudfront_has_the_header_that_the_gateway_renames():
    config = template()["Resources"]["Distribution"]["Properties"]["DistributionConfig"]
    policy = template()["Resources"][config["DefaultCacheBehavior"]["ResponseHeadersPolicyId"]["Ref"]]
    [header] = policy["Properties"]["ResponseHeadersPolicyConfig"]["CustomHeadersConfig"]["Items"]
    assert (header["Header"], header["Value"]) == ("WWW-Authenticate", "Bearer")


def test_any_choice_of_models_fits_the_parameter():
    own = ModelSettings.checked({"en": {"embedder": {"repo": "example/embedder", "revision": "0" * 40}}})
    for models in (ModelSettings(), ModelSettings.none(), own):
        assert re.fullmatch(template()["Parameters"]["Models"]["AllowedPattern"], encode_models(models))
        assert decode_models(encode_models(models)) == models


def test_only_what_was_chosen_is_stored_and_a_tuning_that_is_no_longer_shipped_gives_way():
    own = {"en": {"embedder": {"repo": "example/embedder", "revision": "0" * 40}}}
    stored = zlib.decompress(base64.b32decode(encode_models(ModelSettings.checked(own)).replace("0", "=")))
    assert json.loads(stored) == own
    whole = ModelSettings.checked(own).model_dump()
    whole["ja"]["assessor"]["tuning"] = "ja-000000000000"
    earlier = base64.b32encode(zlib.compress(json.dumps(whole | {"dropped": 1}).encode())).decode().replace("=", "0")
    assert decode_models(earlier) == ModelSettings.checked(own)
