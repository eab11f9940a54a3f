"""What template.yaml tells a function through its environment."""

import base64
import os
import time
import zlib
from importlib.resources import files
from typing import Self, TypeVar

from konkyo.base.errors import BadInput
from konkyo.base.model import Model
from konkyo.base.text import LANGUAGES
from konkyo.models.llm.settings import Providers
from konkyo.models.settings import TUNINGS, ModelSettings
from konkyo.sources.tools.settings import OutsideSettings
from konkyo.storage.aws import Resources

M = TypeVar("M", bound=Model)

NONE = "none"
"""A parameter that is not in use."""
NAMED_MODELS = {"default": ModelSettings(), "none": ModelSettings.none()}


class Settings(Resources):
    time_zone: str
    models: str
    providers: str = NONE
    tools: str = NONE
    # Only the functions that may use these are told of them.
    pipeline: str = ""
    worker_function: str = ""
    sealer_function: str = ""
    owner_secret: str = ""

    @classmethod
    def from_environment(cls) -> Self:
        names = {field: f"KONKYO_{field.upper()}" for field in cls.model_fields}
        return cls.checked({field: os.environ[name] for field, name in names.items() if name in os.environ})


def encode(settings: Model) -> str:
    """Only what was chosen, so that the rest follows each release. Base32 passes through any quoting unharmed."""
    chosen = settings.model_dump_json(exclude_defaults=True).encode()
    return base64.b32encode(zlib.compress(chosen, 9)).decode().replace("=", "0")


def decode(kind: type[M], text: str) -> M:
    """An earlier release wrote it, and may have had settings that this one has not."""
    return kind.model_validate_json(zlib.decompress(base64.b32decode(text.replace("0", "="))), extra="ignore")


def encode_models(models: Model) -> str:
    """As the template's Models parameter."""
    named = (name for name, each in NAMED_MODELS.items() if each == models)
    return next(named, None) or encode(models)


def decode_models(text: str) -> ModelSettings:
    """A model whose tuning this release does not ship was an earlier one's default, and gives way to today's."""
    chosen = (NAMED_MODELS.get(text) or decode(ModelSettings, text)).model_dump(exclude_defaults=True)
    for language in LANGUAGES:
        roles = chosen.get(language, {}).items()
        chosen[language] = {role: each for role, each in roles if any(TUNINGS.glob(f"{each.get('tuning', '')}*"))}
    return ModelSettings.model_validate(chosen)


def decode_providers(text: str) -> Providers:
    return Providers() if text == NONE else decode(Providers, text)


def decode_tools(text: str) -> OutsideSettings:
    return OutsideSettings() if text == NONE else decode(OutsideSettings, text)


def zone_file(name: str) -> str:
    zones = files("tzdata")
    if name not in zones.joinpath("zones").read_text(encoding="ascii").split():
        raise BadInput(f"{name} is not a time zone. Give a name such as Asia/Tokyo or UTC.")
    return str(zones.joinpath("zoneinfo", name))


def enter_zone(name: str) -> None:
    """By its file: given a name that the system does not have, the C library would silently use UTC."""
    os.environ["TZ"] = f":{zone_file(name)}"
    time.tzset()
