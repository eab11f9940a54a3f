"""The config file."""

from pathlib import Path
from typing import Annotated, Self

from pydantic import BeforeValidator

from konkyo.base.errors import BadInput
from konkyo.contract.policy import Amendment
from konkyo.identity.settings import AccessSettings
from konkyo.models.llm.settings import Providers
from konkyo.models.settings import ModelSettings
from konkyo.sources.tools.settings import OutsideSettings


class Config(Amendment, Providers, OutsideSettings, AccessSettings):
    models: Annotated[
        ModelSettings, BeforeValidator(lambda value: ModelSettings.none() if value == "none" else value)
    ] = ModelSettings()
    allowed_hosts: list[str] = []

    @classmethod
    def read(cls, path: Path) -> Self:
        """As rule files are read: a library's loader would let a second `taboo:` silently replace the first."""
        from konkyo.ingest.tables import decode
        from konkyo.rules.files.plain_yaml import read_yaml

        text = decode(str(path), path.read_bytes())
        try:
            first, *others = [each for each in read_yaml(text) if each is not None] or [{}]
        except BadInput as error:
            raise BadInput(f"{path}, {error.message}") from None
        if others:
            raise BadInput(f"{path} holds more than one YAML document. Remove the `---` between them.")
        return cls.checked(first, str(path)).beside(path.parent)

    def access(self) -> AccessSettings:
        return AccessSettings(**{name: getattr(self, name) for name in self.model_fields_set & {"sign_in", "slack"}})

    def amendment(self) -> Amendment:
        return Amendment(taboo=self.taboo, glossary=self.glossary, contacts=self.contacts, time_zone=self.time_zone)
