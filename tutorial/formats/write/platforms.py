"""How each platform is reached, from the SDKs and from a shell."""

from typing import Any, NamedTuple

from tutorial.rules import facts

SDK_VERSION = "2026-10-21"  # the `anthropic-version` that the SDKs send unasked


class Endpoint(NamedTuple):
    client: str
    npm_package: str
    url: str  # for a shell, which fills in the variables
    credential: str
    methods: tuple[str, str] | None = None  # plain and streaming, where the URL also names the model


_ENDPOINTS = {
    "claude-api": Endpoint(
        "Anthropic", "@anthropic-ai/sdk", "https://api.anthropic.com/v1/messages", "x-api-key: $ANTHROPIC_API_KEY"
    ),
    "bedrock": Endpoint(
        "AnthropicBedrock",
        "@anthropic-ai/bedrock-sdk",
        "https://bedrock-runtime.$AWS_REGION.amazonaws.com/model/{model}/{method}",
        "authorization: Bearer $AWS_BEARER_TOKEN_BEDROCK",
        ("invoke", "invoke-with-response-stream"),
    ),
    "bedrock-mantle": Endpoint(
        "AnthropicBedrockMantle",
        "@anthropic-ai/bedrock-sdk",
        "https://bedrock-mantle.$AWS_REGION.api.aws/anthropic/v1/messages",
        "authorization: Bearer $AWS_BEARER_TOKEN_BEDROCK",
    ),
    "vertex": Endpoint(
        "AnthropicVertex",
        "@anthropic-ai/vertex-sdk",
        "https://aiplatform.googleapis.com/v1/projects/$ANTHROPIC_VERTEX_PROJECT_ID"
        "/locations/global/publishers/anthropic/models/{model}:{method}",
        "authorization: Bearer $(gcloud auth print-access-token)",
        ("rawPredict", "streamRawPredict"),
    ),
    "foundry": Endpoint(
        "AnthropicFoundry",
        "@anthropic-ai/foundry-sdk",
        "https://$ANTHROPIC_FOUNDRY_RESOURCE.services.ai.azure.com/anthropic/v1/messages",
        "x-api-key: $ANTHROPIC_FOUNDRY_API_KEY",
    ),
}


def endpoint(platform: str, body: dict[str, Any]) -> Endpoint:
    return _ENDPOINTS[facts.find_platform(platform, body.get("model")).id]
