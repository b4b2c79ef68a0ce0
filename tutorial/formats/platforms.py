"""How each platform is reached, from the SDKs and from a shell, and so which one a call went to."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from tutorial.rules import facts

SDK_VERSION = "2026-10-21"  # the `anthropic-version` that the SDKs send unasked
_SENDS_MESSAGES = r"/messages(?:/batches)?/?$|/invoke(?:-with-response-stream)?$|(?<!count-tokens):\w*[rR]awPredict$"
_LONGEST_PATH = 500  # characters; a model's ARN is well within it


class Endpoint(NamedTuple):
    client: str
    npm_package: str
    url: str  # for a shell, which fills in the variables
    credential: str
    host: str  # a pattern
    methods: tuple[str, str] | None = None  # plain and streaming, where the URL also names the model
    first_version: str = ""  # where the API version goes in the body, what the first one is called there
    path: str = ""  # a pattern for the end of a path that only this platform has, whatever host serves it

    def version_field(self, version: str) -> dict[str, str]:
        if not self.first_version:
            return {}
        return {"anthropic_version": self.first_version if version == facts.VERSIONS[0] else version}


_ENDPOINTS = {
    "claude-api": Endpoint(
        "Anthropic",
        "@anthropic-ai/sdk",
        "https://api.anthropic.com/v1/messages",
        "x-api-key: $ANTHROPIC_API_KEY",
        r"api\.anthropic\.com",
    ),
    "bedrock": Endpoint(
        "AnthropicBedrock",
        "@anthropic-ai/bedrock-sdk",
        "https://bedrock-runtime.$AWS_REGION.amazonaws.com/model/{model}/{method}",
        "authorization: Bearer $AWS_BEARER_TOKEN_BEDROCK",
        r"bedrock-runtime\.[^/]+\.amazonaws\.com",
        ("invoke", "invoke-with-response-stream"),
        "bedrock-2023-05-31",
        r"/model/.+/(?:invoke(?:-with-response-stream)?|converse(?:-stream)?)",
    ),
    "bedrock-mantle": Endpoint(
        "AnthropicBedrockMantle",
        "@anthropic-ai/bedrock-sdk",
        "https://bedrock-mantle.$AWS_REGION.api.aws/anthropic/v1/messages",
        "authorization: Bearer $AWS_BEARER_TOKEN_BEDROCK",
        r"bedrock-mantle\.[^/]+\.api\.aws",
    ),
    "vertex": Endpoint(
        "AnthropicVertex",
        "@anthropic-ai/vertex-sdk",
        "https://aiplatform.googleapis.com/v1/projects/$ANTHROPIC_VERTEX_PROJECT_ID"
        "/locations/global/publishers/anthropic/models/{model}:{method}",
        "authorization: Bearer $(gcloud auth print-access-token)",
        r"[^/]*aiplatform\.googleapis\.com",
        ("rawPredict", "streamRawPredict"),
        "vertex-2023-10-16",
        r"/publishers/[^/]+/models/[^/]+:\w+",
    ),
    "foundry": Endpoint(
        "AnthropicFoundry",
        "@anthropic-ai/foundry-sdk",
        "https://$ANTHROPIC_FOUNDRY_RESOURCE.services.ai.azure.com/anthropic/v1/messages",
        "x-api-key: $ANTHROPIC_FOUNDRY_API_KEY",
        r"[^/]+\.services\.ai\.azure\.com",
    ),
}


def endpoint(platform: str, body: dict[str, Any]) -> Endpoint:
    return _ENDPOINTS[facts.find_platform(platform, body.get("model")).id]


def platform_at(url: str) -> str | None:
    """None for an address that does not say. A private endpoint or a gateway keeps the platform's path."""
    hosts = (name for name, each in _ENDPOINTS.items() if re.match(f"https://{each.host}[/:]", url[:300]))
    return _chosen(hosts) or _chosen(_with_the_path_of(url))


def _with_the_path_of(url: str) -> list[str]:
    end = url.partition("?")[0][-_LONGEST_PATH:]
    return [name for name, each in _ENDPOINTS.items() if each.path and re.search(f"{each.path}$", end)]


def is_for_another_vendor(url: str) -> bool:
    """Bedrock and Vertex serve other models too. The ARN of a profile may not say whose it is."""
    names_a_model = _with_the_path_of(url) and not re.search("application-inference|provisioned", url)
    return bool(names_a_model) and "anthropic" not in url


def takes_messages(url: str) -> bool:
    """Whether the path is one at which a platform or a gateway serves the Messages API."""
    return re.search(_SENDS_MESSAGES, url.partition("?")[0]) is not None


def platform_of_client(client: str) -> str | None:
    return _chosen(name for name, each in _ENDPOINTS.items() if each.client == client.removeprefix("Async"))


def _chosen(endpoints: Iterable[str]) -> str | None:
    """The platform that a user would choose for the first of these."""
    return next((facts.find_platform(name).part_of or name for name in endpoints), None)
