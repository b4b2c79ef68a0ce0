"""Formats that hold a conversation, but not the request as the Messages API received it. They are refused by name.

Each is known by a field or a call that the Messages API does not have.
"""

from collections.abc import Callable

from tutorial.rules.values import JsonObject, as_list, as_object, as_text

# Calls and log lines, as patterns for the scanner of code.
IN_CODE = {
    "langchain": r"(?:ChatAnthropic\w*|ChatBedrock\w*|init_chat_model|initChatModel|(?:Human|AI|System)Message)\(",
    "litellm": r"litellm\.a?completion\(|from[ ]litellm[ ]import",
    "openai-chat": r"chat\.completions\.(?:create|parse|stream)\(",
    "openai-responses": r"responses\.(?:create|parse|stream)\(",
    "converse": r"converse(?:_stream)?\(|Converse(?:Stream)?Command\(",
    "vercel": r"(?:generate|stream)(?:Text|Object)\(",
    "go": r"Messages\.New(?:Streaming)?\(",
    "java": r"MessageCreateParams\.builder\(",
    "typescript-log": r"\[log_\w{1,12}\][ ]sending[ ]request",
}
_CONVERSE_FIELDS = {"inferenceConfig", "toolConfig", "additionalModelRequestFields", "guardrailConfig", "modelId"}
_CONVERSE_BLOCKS = {"toolUse", "toolResult", "cachePoint", "reasoningContent", "guardContent"}
_OPENAI_FIELDS = {"max_completion_tokens", "response_format", "reasoning_effort", "stream_options"}


def _chat_format(body: JsonObject) -> str | None:
    """Of a body with `messages`."""
    messages = [message for message in as_list(body["messages"]) if type(message) is dict]
    contents = [content for message in messages if type(content := message.get("content")) is list]
    blocks = [block for content in contents for block in content if type(block) is dict]
    in_messages, in_blocks = set[str]().union(*messages), set[str]().union(*blocks)
    if _CONVERSE_FIELDS & body.keys() or _CONVERSE_BLOCKS & in_blocks:
        return "converse"
    if "lc" in in_messages or ("type" in in_messages and any(each.get("type") in ("human", "ai") for each in messages)):
        return "langchain"
    is_openai = (
        {"tool_calls", "tool_call_id"} & in_messages
        or "image_url" in in_blocks
        or any("function" in as_object(tool) for tool in as_list(body.get("tools")))
        or as_text(body.get("model")).startswith(("gpt-", "openai/"))
        or ("max_tokens" not in body and _OPENAI_FIELDS & body.keys())
    )
    return "openai-chat" if is_openai else None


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
