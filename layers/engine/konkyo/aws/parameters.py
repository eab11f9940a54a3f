"""A config's outside models and tools as the template's parameters: the settings, and just the rights they need."""

import re

from konkyo.aws.settings import NONE, encode
from konkyo.base.errors import BadInput, Unavailable
from konkyo.identity.settings import AccessSettings
from konkyo.models.llm.secrets import Secret
from konkyo.models.llm.settings import Endpoint, Providers
from konkyo.sources.tools.settings import OutsideSettings
from konkyo.storage.aws.clients import Clients, translated

MAX_ENCODED_CHARS = 2000
"""A function's whole environment has 4 KB."""
_PROFILE = re.compile(r"[a-z-]+\.(anthropic\..+)")


def parameters_of(providers: Providers, tools: OutsideSettings, clients: Clients) -> dict[str, str]:
    endpoints = providers.endpoints().values()
    encoded = {
        "Providers": encode(providers) if endpoints else NONE,
        "Tools": encode(tools) if tools.outside_version() else NONE,
    }
    if sum(map(len, encoded.values())) > MAX_ENCODED_CHARS:
        raise BadInput("The settings for outside models and tools are too long for a function's environment.")
    if local := [name for name, server in tools.mcp_servers.items() if server.command]:
        raise BadInput(f"A deployment cannot start the command of {local[0]}. Serve it over HTTP, and give its url.")
    keys = [*(each.key for each in endpoints), *(server.token for server in tools.mcp_servers.values())]
    keys.append(tools.web_search.api_key if tools.web_search else None)
    secrets = {_secret_arn(key, clients) for key in keys if key}
    signed = (each for each in endpoints if each.provider == "bedrock" and not each.key)
    models = {arn for each in signed for arn in _model_arns(each)}
    return {
        **encoded,
        "SecretArns": ",".join(sorted(secrets)) or NONE,
        "BedrockArns": ",".join(sorted(models)) or NONE,
    }


def access_parameters(settings: AccessSettings, clients: Clients) -> dict[str, str]:
    """The settings themselves are stored, as many grants would not fit in a function's environment."""
    return {"AccessSecretArns": ",".join(sorted({_secret_arn(each, clients) for each in settings.secrets()})) or NONE}


def _secret_arn(secret: Secret, clients: Clients) -> str:
    if secret.env:
        raise BadInput(
            f"A deployment cannot read {secret.env} from your environment. "
            "Put the key in Secrets Manager, and name it as {secrets_manager: NAME}."
        )
    try:
        with translated():
            return str(clients("secretsmanager").describe_secret(SecretId=secret.secrets_manager)["ARN"])
    except Unavailable as error:
        raise BadInput(f"The secret {secret.secrets_manager} cannot be used. {error.message}") from None


def _model_arns(endpoint: Endpoint) -> list[str]:
    """A profile passes a call on to its model in any of several regions, and the caller needs the right to both."""
    if not re.fullmatch(r"[\w.:-]+", endpoint.model):
        raise BadInput("For a deployment, give a Bedrock model's or inference profile's id, not an ARN.")
    profile = _PROFILE.fullmatch(endpoint.model)
    model = f"arn:*:bedrock:*::foundation-model/{profile[1] if profile else endpoint.model}"
    return [model, f"arn:*:bedrock:*:*:inference-profile/{endpoint.model}"] if profile else [model]
