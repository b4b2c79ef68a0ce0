"""Expands the rulebook's short notation for examples into whole requests. docs/facts.md describes the notation."""

from collections.abc import Mapping
from copy import deepcopy
from typing import Any, NamedTuple

from tutorial.rules import Report, check, facts

Json = dict[str, Any]

# Long enough to pass the minimum cacheable length of the current models.
_HANDBOOK = "Answer from the handbook, name the section you used, and say so when it is silent. " * 45


class Example(NamedTuple):
    """The rule shows on the last request."""

    requests: list[Json]
    platform: str
    # The fault of a size limit is too big to show: it appears when the last item of `messages` or `tools` is
    # repeated this many times.
    scale: Mapping[str, int] = {}
    one_conversation: bool = True

    def check(self) -> Report:
        return check(self.requests, platform=self.platform, one_conversation=self.one_conversation)


def expand(notation: Json) -> Example:
    fields = dict(notation)
    platform = fields.pop("platform", "claude-api")
    later, scale = fields.pop("then", []), fields.pop("scale", {})
    one_conversation = fields.pop("one_conversation", True)
    fields = {"model": facts.platforms()[platform].spell(facts.DEFAULT_MODEL), "max_tokens": 2048, **fields}
    requests = [_request(fields)]
    for changes in later:
        fields = {**fields, **changes}
        requests.append(_request(fields))
    return Example(requests, platform, scale, one_conversation)


def _request(fields: Json) -> Json:
    body = deepcopy(fields)
    features = body.pop("betas", [])
    headers = {"anthropic-version": body.pop("version", "2023-06-01")}
    if features:
        headers["anthropic-beta"] = ",".join(facts.betas().get(name, [name])[0] for name in features)
    known_headers = body.pop("headers", True)
    if isinstance(body.get("system"), str):
        body["system"] = _content(body["system"])
    if isinstance(body.get("tools"), list):
        body["tools"] = [_tool(tool) for tool in body["tools"]]
    messages = body.pop("messages", ["user: Is order 4417 on its way?"])
    body["messages"] = [_message(message) for message in messages] if isinstance(messages, list) else messages
    return {"headers": headers, "body": body} if known_headers else body


def _tool(tool: Any) -> Any:
    if not isinstance(tool, str):
        return tool
    name, *flags = tool.split(" ")
    definition = {"name": name, "description": f"{name.replace('_', ' ').capitalize()}."}
    deferred = {"defer_loading": True} if "deferred" in flags else {}
    return {**definition, "input_schema": {"type": "object", "properties": {}}, **deferred, **_marker(flags)}


def _marker(flags: list[str]) -> Json:
    if "@1h" in flags:
        return {"cache_control": {"type": "ephemeral", "ttl": "1h"}}
    return {"cache_control": {"type": "ephemeral"}} if "@5m" in flags else {}


def _message(message: Any) -> Any:
    if isinstance(message, list):
        return {**_message(message[0]), **message[1]}
    if not isinstance(message, str):
        return message
    role, _, content = message.partition(": ")
    if role == "effort":
        return {"role": "system", "content": [], "output_config": {"effort": content}}
    if role == "reminder":
        return {"role": "system", "content": _content(content), "clear_at": "next_user_message"}
    return {"role": role, "content": _content(content)}


def _content(text: str) -> str | list[Json]:
    blocks = [_block(part) for part in text.replace("HANDBOOK", _HANDBOOK.strip()).split(" | ")]
    is_plain = len(blocks) == 1 and blocks[0].keys() == {"type", "text"}
    return blocks[0]["text"] if is_plain else blocks


def _block(part: str) -> Json:
    marker = _marker([part[-3:]])
    if marker:
        part = part[:-3].removesuffix(" ")
    if not part.startswith("<"):
        return {"type": "text", "text": part, **marker}
    tag, _, text = part[1:].partition(">")
    kind, _, name = tag.partition(" ")
    return {**_tagged(kind, name, text.strip()), **marker}


def _tagged(kind: str, name: str, text: str) -> Json:
    reference = {"type": "tool_reference", "name": name}
    call = {"type": "tool_use", "id": f"toolu_{name}", "name": text or "get_order", "input": {}}
    blocks: dict[str, Json] = {
        "thinking": {"type": "thinking", "thinking": text, "signature": name and f"signature-{name}"},
        "call": call,
        "result": {"type": "tool_result", "tool_use_id": f"toolu_{name}", "content": text},
        "search": {"type": "server_tool_use", "id": f"srvtoolu_{name}", "name": "web_search", "input": {"query": text}},
        "found": {"type": "web_search_tool_result", "tool_use_id": f"srvtoolu_{name}", "content": []},
        "run": {"type": "server_tool_use", "id": f"srvtoolu_{name}", "name": "code_execution", "input": {"code": text}},
        "call-from-code": {**call, "caller": {"type": "code_execution_20260120", "tool_id": f"srvtoolu_{name}"}},
        "add": {"type": "tool_addition", "tool": reference},
        "remove": {"type": "tool_removal", "tool": reference},
        "define": {"type": "tool_addition", "tool": {"type": "tool_definition", "definition": _tool(name)}},
        "image": {"type": "image", "source": {"type": "url", "url": "https://example.com/parcel.png"}},
        "summary": {"type": "compaction", "content": text, **({"signature": f"signature-{name}"} if name else {})},
        "fallback": {"type": "fallback", "from": {"model": "claude-fable-5-2"}, "to": {"model": "claude-opus-4-8"}},
    }
    return blocks[kind]
