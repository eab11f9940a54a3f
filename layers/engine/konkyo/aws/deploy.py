"""From a clone and credentials to a deployment that answers."""

import json
import mimetypes
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

import boto3
from botocore.exceptions import ClientError
from pydantic.alias_generators import to_pascal

from konkyo.audit.register import zone_name
from konkyo.aws.machine import WARM_ONLY
from konkyo.aws.outside import NONE, access_parameters, parameters_of
from konkyo.aws.root import MODELS
from konkyo.aws.sam import CLONE, Sam
from konkyo.aws.settings import decode_models, decode_providers, decode_tools, encode_models, zone_file
from konkyo.base.canonical import fingerprint
from konkyo.base.errors import BadInput
from konkyo.base.model import Model
from konkyo.contract.operation import Progress
from konkyo.contract.policy import Amendment
from konkyo.identity.settings import AccessSettings, in_force, put_in_force
from konkyo.models.llm.settings import Providers
from konkyo.models.prepare import prepare
from konkyo.models.settings import ModelSettings
from konkyo.pipeline.engine import Engine
from konkyo.service.keys import OWNER
from konkyo.sources.tools.settings import OutsideSettings
from konkyo.storage.aws import Resources, open_store
from konkyo.storage.aws.clients import PATIENT, Clients, code_of, translated


class Deployment(Model):
    url: str
    key: str


@dataclass(frozen=True)
class Stack:
    parameters: dict[str, str]
    outputs: dict[str, str]

    @classmethod
    def find(cls, clients: Clients, name: str) -> Self | None:
        """None until it has been created successfully."""
        with translated():
            try:
                [found] = clients("cloudformation").describe_stacks(StackName=name)["Stacks"]
            except ClientError as error:
                if code_of(error) != "ValidationError":
                    raise
                return None
        if found["StackStatus"] in ("ROLLBACK_COMPLETE", "ROLLBACK_FAILED"):
            raise BadInput(
                f"The stack {name} could not be created, and CloudFormation cannot try again. "
                f"Its events say why. Remove it with `sam delete --stack-name {name}`."
            )
        parameters = {each["ParameterKey"]: each["ParameterValue"] for each in found.get("Parameters", ())}
        outputs = {each["OutputKey"]: each["OutputValue"] for each in found.get("Outputs", ())}
        if outputs and "ChainTable" not in outputs:
            raise BadInput(f"The stack {name} is not one of Konkyo's. Choose another name with --stack.")
        return cls(parameters, outputs) if outputs else None

    @property
    def resources(self) -> Resources:
        return Resources(**{field: self.outputs[to_pascal(field)] for field in Resources.model_fields})


class Deployer:
    def __init__(
        self,
        name: str,
        region: str | None,
        say: Callable[[str], None],
        progress: Callable[[], AbstractContextManager[Progress]],
    ) -> None:
        with translated():
            session = boto3.Session(region_name=region)
            if not session.region_name:
                raise BadInput("Name a region with --region or AWS_DEFAULT_REGION.")
            if session.get_credentials() is None:
                raise BadInput("No AWS credentials were found. Sign in, or set AWS_PROFILE.")
        self._name, self._region = name, session.region_name
        self._clients = Clients(session, default=PATIENT)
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
        stack = Stack.find(self._clients, self._name)
        if providers or tools:
            # They share one list of secrets, so the half that is not given is needed too.
            now = stack.parameters if stack else {}
            providers = providers or decode_providers(now.get("Providers", NONE))
            tools = tools or decode_tools(now.get("Tools", NONE))
            parameters = {**parameters_of(providers, tools, self._clients), **parameters}
        if access:
            parameters = {**access_parameters(self._merged(stack, access), self._clients), **parameters}
        chosen = {**(stack.parameters if stack else {}), **parameters}
        if "TimeZone" not in chosen:
            raise BadInput("A new deployment needs --time-zone, such as Asia/Tokyo. It decides which day is today.")
        zone_file(chosen["TimeZone"])
        models = models or decode_models(chosen.get("Models", "default"))
        chosen["Models"] = encode_models(models)
        sam = Sam()
        if unknown := parameters.keys() - sam.parameters():
            raise BadInput(f"template.yaml has no parameter {min(unknown)}.")
        if "WebAdapter" not in chosen and not self._has_layer(sam.parameters()["WebAdapter"]):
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
        before = stack.parameters if stack else {}
        if not given.items() <= before.items():
            given["Revision"] = fingerprint([before, given])[:16]
        sam.deploy(self._name, self._region, given)

    def finish(self, amendment: Amendment, access: AccessSettings | None = None) -> Deployment:
        """Everything that CloudFormation cannot do. It is safe to repeat."""
        if (stack := Stack.find(self._clients, self._name)) is None:
            raise BadInput(f"There is no stack {self._name} in {self._region}.")
        engine = self._stock(stack, decode_models(stack.parameters["Models"]))
        engine.policies.amend(amendment, OWNER.name)
        if zone_name(engine.store.catalog) not in ("", zone := stack.parameters["TimeZone"]):
            engine.policies.amend(Amendment(time_zone=zone), OWNER.name)
        if access:
            put_in_force(engine.store.catalog, engine.chain, self._merged(stack, access), OWNER.name)
        self._say("Uploading the console")
        with translated():
            self._upload_console(stack.outputs["ConsoleBucket"])
            self._say("Warming the stages")
            self._clients("stepfunctions").start_sync_execution(
                stateMachineArn=stack.outputs["Pipeline"], input=json.dumps(WARM_ONLY)
            )
            secret = self._clients("secretsmanager").get_secret_value(SecretId=stack.outputs["OwnerSecret"])
        return Deployment(url=stack.outputs["Url"], key=secret["SecretString"])

    def _merged(self, stack: Stack | None, given: AccessSettings) -> AccessSettings:
        """Of sign-in and Slack, the one that the config does not name stays."""
        now = in_force(open_store(stack.resources, self._clients).catalog) if stack else AccessSettings()
        return now.model_copy(update={name: getattr(given, name) for name in given.model_fields_set})

    def _has_layer(self, layer: str) -> bool:
        client = self._clients("lambda")
        with translated():
            try:
                found = client.get_layer_version_by_arn(
                    Arn=f"arn:{client.meta.partition}:lambda:{self._region}:{layer}"
                )
            except ClientError as error:
                if code_of(error) not in ("AccessDeniedException", "ResourceNotFoundException"):
                    raise
                return False
        # An emulator may make up an empty layer for any name.
        return bool(found["Content"].get("CodeSize"))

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
