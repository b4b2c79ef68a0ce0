"""What a block amounts to for the two comparisons: exactly for the cache, loosely for the prefix check."""

from collections.abc import Container, Hashable

from tutorial.rules import tokens
from tutorial.rules.images import read_image
from tutorial.rules.tokens import FRAMES, UNREAD_FIELDS, text_tokens
from tutorial.rules.values import Json, JsonObject, as_text, dig

# Traits of a block that change how the API sets up the whole prompt.
IMAGE, CITATIONS, DEFINITION = 1, 2, 4
# Traits that say why its size is not known.
UNESTIMATED = {name: 8 << number for number, name in enumerate(tokens.UNESTIMATED)}

_FREE_FORM = frozenset({"input", "input_schema", "input_examples"})  # rendered as JSON, so their key order is cached
_REFERENCES = {"tool_reference": ("name", "tool_name"), "mcp_tool_reference": ("server_name",)}
_REFERENCES["mcp_toolset_reference"] = _REFERENCES["mcp_tool_reference"]
_PLAIN_FRAMES = {kind: FRAMES[kind] for kind in ("text", "tool_use", "tool_result")}  # most blocks need no more
_SEALED = {"thinking": "signature", "redacted_thinking": "data"}
_DEFAULTS = {
    "caller": {"type": "direct"},
    "type": "custom",
    "clear_at": "never",
    "description": "",
    "allowed_callers": ["direct"],
}
# The sources disagree on whether the prefix check compares these fields, unless they are true.
_DOUBTED_FIELDS = frozenset({"caller", "trigger", "tools", "eager_input_streaming"})
_BLANK = ["text", "", "type", "text"]

Form = tuple[Hashable, ...]


class Fingerprint:
    """A block's content, apart from its position and its cache marker."""

    __slots__ = (
        "doubts",
        "exact",
        "form",
        "images",
        "loose",
        "raw",
        "references",
        "role",
        "size",
        "strict",
        "traits",
        "urls",
    )

    def __init__(self, raw: JsonObject, role: str, is_routine: bool = False) -> None:
        self.raw = raw
        self.role = role
        self.size = 0.0  # in tokens, as `tokens` counts them, without its images
        self.images: tuple[tuple[int, int], ...] = ()  # the width and height of each
        self.traits = 0
        self.references: tuple[str, ...] = ()  # the tools and MCP servers that it names
        self.urls: tuple[str, ...] = ()
        self.doubts: Form = ()  # what is left out of `loose` because the check may or may not compare it
        self.strict, self.form = strict, form = self._read_routine(raw) if is_routine else self._read_block(raw)
        self.exact = hash((role, strict))
        # None if the prefix check skips it.
        self.loose = None if not form else self.exact if form is strict else hash((role, form))

    def _read_routine(self, raw: JsonObject) -> tuple[Form, Form]:
        """What `_read_block` gives, without its loop, for a block of a routine message."""
        kind = raw["type"]
        if kind == "text":
            return self._read_text(raw["text"])
        if kind == "thinking":
            self._measure_sealed(kind, raw)
            strict: Form = "signature", raw["signature"], "thinking", raw["thinking"], "type", kind
            return strict, strict
        self.size = FRAMES[kind]
        if kind == "tool_result":
            content = raw["content"]
            strictly, loosely = self._read_text(content if type(content) is str else content[0]["text"])
            strict = "content", (strictly,), "tool_use_id", raw["tool_use_id"], "type", kind
            if loosely is strictly:
                return strict, strict
            return strict, ("content", (loosely,), *strict[2:]) if loosely else strict[2:]
        if raw.get("caller"):
            self.doubts = "caller", _freeze(raw["caller"])
        call, name = raw["id"], raw["name"]
        shown, frozen = self._read_free_form("input", raw["input"])
        self.size += text_tokens(name)
        strict = "id", call, "input", shown, "name", name, "type", kind
        return strict, ("id", call, "input", frozen, "name", name, "type", kind)

    def _read_block(self, raw: JsonObject) -> tuple[Form, Form]:
        kind = raw.get("type")
        strict, form = self._read(raw, kind)
        if kind == "mcp_tool_listing" or (kind == "compaction" and raw.get("content") is None):
            self.doubts, form = strict, ()
        return strict, form

    def _read_text(self, text: str) -> tuple[Form, Form]:
        self.size = self.size + FRAMES["text"] + text_tokens(text)
        strict, stripped = ("text", text, "type", "text"), text.strip()
        if not stripped:
            return strict, ()
        return strict, strict if stripped is text else ("text", stripped, "type", "text")

    def _read(self, raw: JsonObject, kind: Json) -> tuple[Form, Form]:
        unread: Container[str] = UNREAD_FIELDS
        if type(kind) is str:
            if kind in _PLAIN_FRAMES:
                self.size += _PLAIN_FRAMES[kind]
            elif kind in _SEALED:
                self._measure_sealed(kind, raw)
                unread = raw
            elif forms := self._note(kind, raw):
                return forms
        exact: list[Hashable] = []
        loose: list[Hashable] = []
        for name in sorted(raw):
            value = raw[name]
            if type(value) is str and name not in ("content", "cache_control"):
                if name in _DEFAULTS and value == _DEFAULTS[name]:
                    continue
                if name not in unread:
                    self.size += text_tokens(value)
                pair = name, value
                exact += pair
                loose += (name, value.strip()) if name == "text" else pair
            elif name in _FREE_FORM and value is not None:
                shown, frozen = self._read_free_form(name, value)
                exact += name, shown
                loose += name, frozen
            elif name in _DOUBTED_FIELDS and value is not None and value is not True:
                self.doubts += name, _freeze(value)
                exact += () if _says_nothing(name, value) else (name, self._read_nested(value)[0])
            elif not _says_nothing(name, value):
                strictly, loosely = self._read_nested(value)
                exact += name, strictly
                loose += (name, loosely) if loosely else ()
        return tuple(exact), () if loose == _BLANK else tuple(loose)

    def _read_free_form(self, name: str, value: Json) -> tuple[str, Hashable]:
        shown = repr(value)
        self.size += tokens.json_tokens(value, len(shown)) + (name == "input_schema") * tokens.TOOL_FRAME
        if "None" not in shown:
            return shown, _freeze(value)
        # The check ignores a null at the root of a schema, where it means "unset". For one that the model reads as
        # a value, such as a `default`, the sources say both.
        frozen = _freeze(value, nulls=False)
        if name == "input_schema" and type(value) is dict:
            value = {key: item for key, item in value.items() if item is not None}
        if frozen != (whole := _freeze(value)):
            self.doubts += name, whole
        return shown, frozen

    def _read_nested(self, value: Json) -> tuple[Form, Form]:
        if type(value) is str:  # the same as a list of one text block
            exact, loose = self._read_text(value)
            return (exact,), (loose,) if loose else ()
        if type(value) is dict:
            return self._read(value, value.get("type"))
        if type(value) is not list:
            return (_freeze(value),), (_freeze(value),)
        strictly, loosely = [], []
        for item in value:
            exact, loose = self._read_nested(item)
            strictly.append(exact)
            if loose:
                loosely.append(loose)
        return tuple(strictly), tuple(loosely)

    def _note(self, kind: str, raw: JsonObject) -> tuple[Form, Form] | None:
        """Collect what matters beyond the block itself. Returns the forms of an attachment's source."""
        if kind in _REFERENCES:
            self.references += tuple(as_text(raw.get(field)) for field in _REFERENCES[kind])
        self.traits |= IMAGE * (kind == "image") | DEFINITION * (kind == "tool_definition")
        self.traits |= CITATIONS * (dig(raw, "citations", "enabled") is True)
        self._measure(kind, raw)
        if kind == "url":  # the API compares the bytes that it fetches, not the address
            self.urls += (as_text(raw.get("url")).partition("?")[0],)  # a new query only renews a signed URL
            return (_freeze(raw),), ("url",)
        if kind == "base64":
            return (_freeze(raw),), (_freeze(raw),)
        return None

    def _measure(self, kind: str, raw: JsonObject) -> None:
        """Add what a block takes beyond the text of its fields."""
        size, unknown = tokens.built_in_tokens(kind)
        source = dig(raw, "source", "type")
        if kind == "image":
            image = read_image(as_text(dig(raw, "source", "data")))
            if image and image.width and image.height:
                self.images += ((image.width, image.height),)
            else:
                unknown = "image"
        elif kind == "document" and source in ("base64", "url"):
            size, unknown = tokens.PDF_PAGE, "pdf"
        elif kind == "document" and source == "file":
            unknown = "file"
        elif kind == "web_search_result":
            size = tokens.sealed_tokens(as_text(raw.get("encrypted_content")))
        self.size += size + FRAMES.get(kind, 0)
        self.traits |= UNESTIMATED[unknown] if unknown else 0

    def _measure_sealed(self, kind: str, raw: JsonObject) -> None:
        """Thinking costs what the model thought, of which its text may show a summary or nothing."""
        shown, sealed = raw.get("thinking"), raw.get(_SEALED[kind])
        size = tokens.sealed_tokens(sealed) if type(sealed) is str else 0
        if shown and type(shown) is str:
            size = max(size, text_tokens(shown))
        elif size:
            self.traits |= UNESTIMATED["hidden-thinking"]
        self.size += FRAMES["thinking"] + size


def _says_nothing(name: str, value: Json) -> bool:
    """Serialisers differ in whether they write out defaults; the API reads the same request either way."""
    return name == "cache_control" or (not value and type(value) not in (int, float)) or value == _DEFAULTS.get(name)


def _freeze(value: Json, nulls: bool = True) -> Hashable:
    """Equal for the same parsed JSON, whatever its key order or the spelling of its numbers."""
    if type(value) is str:
        return value
    if type(value) is dict:
        frozen: list[Hashable] = ["object"]
        for name in sorted(value):
            if type(item := value[name]) is str:
                frozen.append((name, item))
            elif nulls or item is not None:
                frozen.append((name, _freeze(item, nulls)))
        return tuple(frozen)
    if type(value) is list:
        return ("array", *[_freeze(item, nulls) for item in value])
    return ("literal", repr(int(value) if type(value) is float and value.is_integer() else value))
