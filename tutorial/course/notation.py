"""One message in the short notation: `role: block | block`, where a block is text or `<tag name> text`."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from msgspec import to_builtins

from tutorial.course.conversations import Phrasebook
from tutorial.course.items import digest
from tutorial.course.scenario import Json
from tutorial.rules.values import as_list, as_object, dig

ROLES = ("user", "assistant", "system")

_TAG = re.compile(r"<([a-z]+)(?: ([^>]+))?>\s*(.*)", re.DOTALL)
_ID_PREFIXES = {"tool_use": "toolu", "server_tool_use": "srvtoolu"}


@dataclass(frozen=True)
class Library:
    """Long texts and tools that scenarios refer to by name."""

    texts: Mapping[str, str]
    tools: Mapping[str, Json]
    conversations: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # translations, by language

    def extended(self, own: "Library") -> "Library":
        languages = {*self.conversations, *own.conversations}
        both = {lang: {**self.conversations.get(lang, {}), **own.conversations.get(lang, {})} for lang in languages}
        return Library({**self.texts, **own.texts}, {**self.tools, **own.tools}, both)

    def phrasebook(self) -> Phrasebook:
        """`$NAME` as a key stands for that text. If a script edits its first line, only that line is new.

        A blank line is one that the check has listed and nobody has filled in yet.
        """
        named = {f"${name}": text.strip() for name, text in self.texts.items()}
        phrases = {
            lang: {named.get(source, source): text.strip() for source, text in table.items() if text.strip()}
            for lang, table in self.conversations.items()
        }
        endings = []
        for text in named.values():
            for known in phrases.values():
                if (ending := _after_first_line(text)) and (translated := _after_first_line(known.get(text, ""))):
                    known[ending] = translated
                    endings.append(ending)
        return Phrasebook(tuple(sorted(named.values(), key=len, reverse=True)), phrases, tuple(endings))

    def expand(self, text: str) -> str:
        def shared(match: re.Match[str]) -> str:
            if match[1] not in self.texts:
                raise ValueError(f"there is no text `{match[1]}`; the texts are: {', '.join(self.texts)}")
            return self.texts[match[1]].strip()

        return re.sub(r"\$([A-Z][A-Z_]+)", shared, text.replace("\\n", "\n"))

    def tool(self, name: str) -> Json:
        """`name?` is deferred. A name that nobody defined gets a plain definition."""
        deferred = {"defer_loading": True} if name.endswith("?") else {}
        name = name.removesuffix("?")
        # A copy, in which TOML's dates become the strings that JSON needs.
        fields = to_builtins(self.tools.get(name, {"description": f"{name.replace('_', ' ').capitalize()}."}))
        if "type" in fields:
            return {**fields, **deferred}
        properties = {argument: {"type": "string"} for argument in fields.pop("arguments", [])}
        return {"name": name, **fields, "input_schema": {"type": "object", "properties": properties}, **deferred}


def _after_first_line(text: str) -> str:
    return text.partition("\n")[2].strip()


def parse_message(role: str, source: str, earlier: list[Json], library: Library, salt: str) -> Json:
    """`earlier` numbers calls and pairs results with them; `salt` makes each signature unique."""
    message: dict[str, Json] = {"role": role, "content": []}
    blocks: list[Json] = message["content"]
    for part in source.split(" | "):
        match = _TAG.fullmatch(part)
        tag, name, text = (match[1], match[2] or "", match[3]) if match else ("text", "", part)
        if tag == "once":
            message["clear_at"] = "next_user_message"
        elif tag == "effort":
            message["output_config"] = {"effort": name}
        elif tag in ("cache", "with"):
            if not blocks:
                raise ValueError(f"`<{tag}>` changes the block before it, and there is none")
            blocks[-1].update(json.loads(text) if tag == "with" else {"cache_control": marker(name)})
        else:
            signature = f"signature-{name}" if name else f"Eq{digest([salt, source, len(blocks)])}"
            blocks.append(_block(tag, name, text, [*earlier, message], library, signature))
        if tag in ("once", "effort") and text:
            blocks.append({"type": "text", "text": library.expand(text)})
    if len(blocks) == 1 and blocks[0].keys() == {"type", "text"} and blocks[0]["type"] == "text":
        message["content"] = blocks[0]["text"]
    return message


def marker(ttl: str) -> Json:
    return {"type": "ephemeral", "ttl": "1h"} if ttl == "1h" else {"type": "ephemeral"}


def _block(tag: str, name: str, text: str, messages: list[Json], library: Library, signature: str) -> Json:
    if tag == "json":
        return json.loads(text)
    if tag == "call":
        tool, _, call = name.partition(" ")
        return {
            "type": "tool_use",
            "id": call or _next_id("tool_use", messages),
            "name": tool,
            "input": json.loads(text or "{}"),
        }
    text = library.expand(text)
    if tag == "result":
        return {"type": "tool_result", "tool_use_id": name or _open_call("tool_use", messages), "content": text}
    if tag == "found":
        call = name or _open_call("server_tool_use", messages)
        return {"type": "web_search_tool_result", "tool_use_id": call, "content": []}
    reference = {"type": "tool_reference", "name": name}
    search = {"id": name or _next_id("server_tool_use", messages), "name": "web_search", "input": {"query": text}}
    source = {"type": "file", "file_id": name} if name else {"type": "url", "url": text}
    blocks = {
        "text": {"type": "text", "text": text},
        "thinking": {"type": "thinking", "thinking": text, "signature": signature},
        "redacted": {"type": "redacted_thinking", "data": signature},
        "search": {"type": "server_tool_use", **search},
        "add": {"type": "tool_addition", "tool": reference},
        "remove": {"type": "tool_removal", "tool": reference},
        "define": {"type": "tool_addition", "tool": {"type": "tool_definition", "definition": library.tool(name)}},
        "image": {"type": "image", "source": source},
        "document": {"type": "document", "source": source},
        "summary": {"type": "compaction", "content": text, "signature": signature},
    }
    if tag not in blocks:
        known = [*blocks, "call", "result", "found", "json", "cache", "with", "once", "effort"]
        raise ValueError(f"`<{tag}>` is no tag; the tags are: {', '.join(known)}")
    return blocks[tag]


def _all_blocks(messages: list[Json]) -> list[Json]:
    return [as_object(block) for message in messages for block in as_list(dig(message, "content"))]


def _next_id(kind: str, messages: list[Json]) -> str:
    taken = {block.get("id") for block in _all_blocks(messages)}
    return next(new for n in range(1, len(taken) + 2) if (new := f"{_ID_PREFIXES[kind]}_{n:02}") not in taken)


def _open_call(kind: str, messages: list[Json]) -> str:
    blocks = _all_blocks(messages)
    answered = {block.get("tool_use_id") for block in blocks}
    waiting = [block["id"] for block in blocks if block.get("type") == kind and block["id"] not in answered]
    if not waiting:
        raise ValueError("no call is waiting for this result; name one, as in `<result toolu_01>`")
    return str(waiting[0])
