"""Formats that hold a conversation, but not the request as the Messages API received it. They are refused by name.

Each is known by a field, a call or an import that only it has. What one slip in a real request could explain is left to
the rules, whose remedies say that the request may have been written for another API.
"""

import re
from collections.abc import Callable

from tutorial.rules.values import JsonObject, as_list, as_object, as_text

# Calls and log lines, as patterns for the scanner of code.
IN_CODE = {
    "langchain": r"(?:ChatAnthropic\w*|ChatBedrock\w*|init_chat_model|initChatModel|(?:Human|AI|System)Message)\("
    r"""|(?:from|import)[ ]["']?(?:@langchain/)?(?:langgraph|langchain(?:\.agents|\.chat_models|_anthropic|["']))""",
    "litellm": r"litellm\.a?completion\(|from[ ]litellm[ ]import",
    "openai-chat": r"chat\.completions\.(?:create|parse|stream)\(",
    "openai-responses": r"responses\.(?:create|parse|stream)\(",
    "converse": r"converse(?:_stream)?\(|Converse(?:Stream)?Command\(",
    "vercel": r"(?:generate|stream)(?:Text|Object)\(",
    "ollama": r"ollama\.chat\(|from[ ]ollama[ ]import",
    "go": r"Messages\.New(?:Streaming)?\(",
    "java": r"MessageCreateParams\.builder\(",
    "typescript-log": r"\[log_\w{1,12}\][ ]sending[ ]request",
}
_CONVERSE_FIELDS = {"inferenceConfig", "toolConfig", "additionalModelRequestFields", "guardrailConfig", "modelId"}
_CONVERSE_BLOCKS = {"toolUse", "toolResult", "cachePoint", "reasoningContent", "guardContent"}
_OPENAI_FIELDS = {"max_completion_tokens", "response_format", "reasoning_effort", "stream_options"}
_OPENAI_MODEL = r"(?:chat)?gpt-|openai/|o\d(?:-mini|-pro)?$"
_ROUTED_MODEL = r"(?:anthropic|bedrock|vertex_ai|openrouter)/"  # as LiteLLM and OpenRouter spell a model


def _chat_format(body: JsonObject) -> str | None:
    """Of a body with `messages`."""
    messages = [message for message in as_list(body["messages"]) if type(message) is dict]
    contents = [content for message in messages if type(content := message.get("content")) is list]
    blocks = [block for content in contents for block in content if type(block) is dict]
    in_messages, in_blocks = set[str]().union(*messages), set[str]().union(*blocks)
    if _CONVERSE_FIELDS & body.keys() or _CONVERSE_BLOCKS & in_blocks:
        return "converse"
    # Converse takes the model in the address, keeps `max_tokens` elsewhere and gives its blocks no `type`.
    if "text" in in_blocks and "type" not in in_blocks and body.keys().isdisjoint(("model", "max_tokens")):
        return "converse"
    if any(block.get("type") in ("tool-call", "tool-result") and "toolCallId" in block for block in blocks):
        return "vercel"
    if {"id", "parts"} <= in_messages and "max_tokens" not in body:
        return "vercel"
    if {"options", "keep_alive"} & body.keys() and "max_tokens" not in body:
        return "ollama"
    if "lc" in in_messages or ("type" in in_messages and any(each.get("type") in ("human", "ai") for each in messages)):
        return "langchain"
    is_openai = (
        {"tool_calls", "tool_call_id"} & in_messages
        or "image_url" in in_blocks
        or any("function" in as_object(tool) for tool in as_list(body.get("tools")))
        or _is_for_a_chat_endpoint(body, [message.get("role") for message in messages])
        or ("max_tokens" not in body and _OPENAI_FIELDS & body.keys())
    )
    return "openai-chat" if is_openai else None


def _is_for_a_chat_endpoint(body: JsonObject, roles: list[object]) -> bool:
    """A model's name alone may be a slip, or a deployment's. So it counts beside what only Chat Completions allows."""
    model = as_text(body.get("model"))
    allowed_there = "max_tokens" not in body, roles[:1] == ["system"] or "developer" in roles
    if re.match(_ROUTED_MODEL, model):
        return any(allowed_there)
    return bool(re.match(_OPENAI_MODEL, model) or (model and "claude" not in model.lower() and all(allowed_there)))


def _is_span(record: JsonObject) -> bool:
    names = as_object(record.get("attributes"))
    return "resourceSpans" in record or any(name.startswith(("gen_ai.", "llm.")) for name in names)


# The records of other tools come first, since they may hold a body in yet another format.
_IN_DATA: dict[str, Callable[[JsonObject], bool]] = {
    "litellm": lambda record: "litellm_call_id" in record or "litellm_params" in record,
    "langfuse": lambda record: "traceId" in record and "input" in record,
    "langsmith": lambda record: "run_type" in record and "inputs" in record,
    "opentelemetry": _is_span,
    "claude-code": lambda record: "parentUuid" in record and "message" in record,
    "openai-responses": lambda body: "model" in body and "input" in body and "messages" not in body,
    "gemini": lambda body: any("parts" in as_object(each) for each in as_list(body.get("contents"))),
    "langchain": lambda record: "lc" in record,
}
_ADDRESSES = {"/chat/completions": "openai-chat", "/converse": "converse", "/converse-stream": "converse"}


def other_format(value: JsonObject) -> str | None:
    """The id of the format that a record or a body is in."""
    address = as_text(value.get("url")).partition("?")[0]
    by_address = (name for end, name in _ADDRESSES.items() if address.endswith(end))
    found = next(by_address, None) or next((name for name, holds in _IN_DATA.items() if holds(value)), None)
    return found or (_chat_format(value) if "messages" in value else None)
