"""From a clone and credentials to a deployment that answers."""

import mimetypes
from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from tempfile import TemporaryDirectory

from konkyo.audit.register import zone_name
from konkyo.aws.account import Account
from konkyo.aws.health import examine_stack
from konkyo.aws.parameters import access_parameters, parameters_of
from konkyo.aws.root import MODELS
from konkyo.aws.sam import CLONE, Sam
from konkyo.aws.settings import NONE, decode_models, decode_providers, decode_tools, encode_models, zone_file
from konkyo.aws.stack import Stack, first_failure, remove_failed
from konkyo.base.canonical import fingerprint
from konkyo.base.errors import BadInput, KonkyoError
from konkyo.contract.operation import Progress
from konkyo.contract.policy import Amendment
from konkyo.contract.qualifying import CHECK_LLM, LlmCheck
from konkyo.identity.keys import OWNER
from konkyo.identity.settings import AccessSettings, in_force, put_in_force
from konkyo.models.llm.settings import Providers
from konkyo.models.prepare import prepare
from konkyo.models.settings import ModelSettings
from konkyo.pipeline.engine import Engine
from konkyo.sdk.checkup import Checkup, Finding
from konkyo.sdk.client import Client
from konkyo.sources.tools.settings import OutsideSettings
from konkyo.storage.aws import Resources, open_store
from konkyo.storage.aws.clients import translated

PROVISIONED = "ProvisionedConcurrency"
UNVERIFIED = (
    "AWS may not have verified this account for CloudFront yet. Ask AWS Support to, "
    "and until then deploy with --parameter CloudFront=false."
)


class Deployment(Checkup):
    url: str
    key: str


class Deployer:
    def __init__(
        self,
        name: str,
        region: str | None,
        say: Callable[[str], None],
        progress: Callable[[], AbstractContextManager[Progress]],
    ) -> None:
        self._account = Account(region)
        self._name, self._clients = name, self._account.clients
        self._say, self._progress = say, progress

    def change(
        self,
        parameters: Mapping[str, str],
        models: ModelSettings | None,
        providers: Providers | None,
        tools: OutsideSettings | None,
        access: AccessSettings | None = None,
    ) -> None:
        """Create or update the stack. What is not given stays as it is."""
        self._require(self._account.examine(self._name))
        stack = Stack.find(self._clients, self._name)
        before = stack.parameters if stack else {}
        if (copies := parameters.get(PROVISIONED, "0")) not in ("0", before.get(PROVISIONED)):
            self._account.check_provisioned(copies)
        # They share one list of secrets, so the half that is not given is needed too.
        providers = providers or decode_providers(before.get("Providers", NONE))
        tools = tools or decode_tools(before.get("Tools", NONE))
        parameters = {**parameters_of(providers, tools, self._clients), **parameters}
        if access:
            parameters = {**access_parameters(self._merged(stack, access), self._clients), **parameters}
        chosen = {**before, **parameters}
        if "TimeZone" not in chosen:
            raise BadInput("A new deployment needs --time-zone, such as Asia/Tokyo. It decides which day is today.")
        zone_file(chosen["TimeZone"])
        models = models or decode_models(chosen.get("Models", "default"))
        chosen["Models"] = encode_models(models)
        sam = Sam()
        if unknown := parameters.keys() - sam.parameters():
            raise BadInput(f"template.yaml has no parameter {min(unknown)}.")
        if "WebAdapter" not in chosen and not self._account.has_layer(sam.parameters()["WebAdapter"]):
            self._say("Lambda Web Adapter's layer cannot be read here, so a stream's events will come all at once.")
            parameters, chosen["WebAdapter"] = {**parameters, "WebAdapter": "none"}, "none"
        prepare(models)
        self._say("Building")
        sam.build()
        if stack:
            # First, so that the new functions never meet a store that lacks their models or index.
            self._stock(stack, models)
        self._say("Deploying")
        given = {name: chosen[name] for name in ("TimeZone", "Models", *parameters)}
        if not given.items() <= before.items():
            given["Revision"] = fingerprint([before, given])[:16]
        key = stack.key(self._clients) if stack else None
        self._deploy(sam, given)
        # CloudFormation generates the secret afresh whenever its recipe changes.
        if stack and key != stack.key(self._clients):
            with translated():
                self._clients("secretsmanager").put_secret_value(
                    SecretId=stack.outputs["OwnerSecret"], SecretString=key
                )

    def finish(self, amendment: Amendment, access: AccessSettings | None = None) -> Deployment:
        """Everything that CloudFormation cannot do. It is safe to repeat."""
        if (stack := Stack.find(self._clients, self._name)) is None:
            raise BadInput(f"There is no stack {self._name} in {self._account.region}.")
        self._protect(stack.resources)
        engine = self._stock(stack, decode_models(stack.parameters["Models"]))
        engine.policies.adopt()
        engine.policies.amend(amendment, OWNER.name)
        if zone_name(engine.store.catalog) not in ("", zone := stack.parameters["TimeZone"]):
            engine.policies.amend(Amendment(time_zone=zone), OWNER.name)
        if access:
            put_in_force(engine.store.catalog, engine.chain, self._merged(stack, access), OWNER.name)
        if bucket := stack.outputs.get("ConsoleBucket"):
            self._say("Uploading the console")
            with translated():
                self._upload_console(bucket)
        if decode_providers(stack.parameters.get("Providers", NONE)).llm:
            self._examine_llms(stack)
        self._say("Trying the deployment")
        found = []
        for finding in examine_stack(self._clients, stack):
            self._say(str(finding))
            found.append(finding)
        return Deployment(url=stack.url(self._clients), key=stack.key(self._clients), findings=found)

    def _examine_llms(self, stack: Stack) -> None:
        """The worker sits them, since it is the functions' keys and rights that matter."""
        try:
            with Client(stack.url(self._clients), stack.key(self._clients)) as client, self._progress() as progress:
                found = client.call(CHECK_LLM, LlmCheck(only_if_due=True), progress=progress)
        except KonkyoError as error:
            self._say(f"The LLM's qualifying exam was not sat, and will be within the hour. {error.message}")
        else:
            self._say("\n".join(each.summary() for each in found.models))

    def _require(self, findings: Iterable[Finding]) -> None:
        for finding in findings:
            if finding.result == "failed":
                raise BadInput(finding.detail)
            self._say(str(finding))

    def _deploy(self, sam: Sam, parameters: Mapping[str, str]) -> None:
        remove_failed(self._clients, self._name)
        try:
            sam.deploy(self._name, self._account.region, parameters)
        except KonkyoError as error:
            said = [error.message]
            if failure := first_failure(self._clients, self._name):
                resource, reason = failure
                said += [f"{resource}: {reason}", *([UNVERIFIED] if resource == "Distribution" else [])]
            if remove_failed(self._clients, self._name):
                said.append("The stack was removed, with all that it had made.")
            raise KonkyoError("\n".join(said)) from None

    def _protect(self, resources: Resources) -> None:
        dynamo = self._clients("dynamodb")
        with translated():
            for table in (resources.chain_table, resources.payload_table, resources.catalog_table):
                if not dynamo.describe_table(TableName=table)["Table"].get("DeletionProtectionEnabled"):
                    dynamo.update_table(TableName=table, DeletionProtectionEnabled=True)

    def _merged(self, stack: Stack | None, given: AccessSettings) -> AccessSettings:
        """Of sign-in and Slack, the one that the config does not name stays."""
        now = in_force(open_store(stack.resources, self._clients).catalog) if stack else AccessSettings()
        return now.model_copy(update={name: getattr(given, name) for name in given.model_fields_set})

    def _stock(self, stack: Stack, models: ModelSettings) -> Engine:
        """Upload the models, and index the current knowledge again if they or the index's recipe have changed."""
        self._say("Checking the models and the index")
        folder = prepare(models)
        with TemporaryDirectory() as copies, self._progress() as progress:
            store = open_store(stack.resources, self._clients, Path(copies))
            for name in models.names():
                store.blobs.put_folder(f"{MODELS}/{name}", folder / name)
            engine = Engine(store, models, lambda name: folder / name)
            engine.indexes.ensure(engine.register("knowledge").version(), progress)
        return engine

    def _upload_console(self, bucket: str) -> None:
        folder, known = CLONE / "console", mimetypes.MimeTypes()
        known.add_type("text/javascript", ".js")
        # The page goes last, once all that it names is there.
        for path in (*(each for each in (folder / "assets").rglob("*") if each.is_file()), folder / "index.html"):
            self._clients("s3").put_object(
                Bucket=bucket,
                Key=path.relative_to(folder).as_posix(),
                Body=path.read_bytes(),
                ContentType=known.guess_type(path.name)[0] or "application/octet-stream",
                CacheControl="no-cache",
            )
