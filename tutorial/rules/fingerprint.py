"""What a block amounts to for the two comparisons: exactly for the cache, loosely for the prefix check."""

from collections.abc import Hashable

from tutorial.rules.values import Json, JsonObject, as_text, dig

# Traits of a block that change how the API sets up the whole prompt.
IMAGE, CITATIONS, DEFINITION = 1, 2, 4

# Sizes are in characters. There is no offline tokenizer, and an attachment's cost is not its length.
_BLOCK_SIZE = 10
_ATTACHMENT_SIZE = 5000
_BASE64_PER_CHARACTER = 20

_FREE_FORM = frozenset({"input", "input_schema", "input_examples"})  # rendered as JSON, so their key order is cached
_REFERENCES = {"tool_reference": ("name", "tool_name"), "mcp_tool_reference": ("server_name",)}
_REFERENCES["mcp_toolset_reference"] = _REFERENCES["mcp_tool_reference"]
_NOTABLE_TYPES = frozenset({"image", "document", "search_result", "tool_definition", "url", "base64", *_REFERENCES})
_DEFAULTS = {
    "caller": {"type": "direct"},
    "type": "custom",
    "clear_at": "never",
    "description": "",
    "allowed_callers": ["direct"],
}
# The sources disagree on whether the prefix check compares these fields, unless they are true.
_DOUBTED_FIELDS = frozenset({"caller", "trigger", "tools", "eager_input_streaming"})

Form = tuple[Hashable, ...]


class Fingerprint:
    """A block's content, apart from its position and its cache marker."""

    __slots__ = ("doubts", "exact", "form", "loose", "raw", "references", "role", "size", "strict", "traits", "urls")

    def __init__(self, raw: JsonObject, role: str) -> None:
        self.raw = raw
        self.role = role
        self.size = _BLOCK_SIZE
        self.traits = 0
        self.references: list[str] = []  # the tools and MCP servers that it names
        self.urls: list[str] = []
        self.doubts: Form = ()  # what is left out of `loose` because the check may or may not compare it
        self.strict, self.form = self._read(raw)
        self.exact = hash((role, self.strict))
        if (kind := raw.get("type")) == "mcp_tool_listing" or (kind == "compaction" and raw.get("content") is None):
            self.doubts, self.form = self.strict, ()
        self.loose = hash((role, self.form)) if self.form else None  # None: the prefix check skips it

    def _read(self, raw: JsonObject) -> tuple[Form, Form]:
        kind = raw.get("type")
        if type(kind) is str and kind in _NOTABLE_TYPES and (forms := self._note(kind, raw)):
            return forms
        exact: list[Hashable] = []
        loose: list[Hashable] = []
        for name in sorted(raw):
            value = raw[name]
            if type(value) is str and name != "content":
                if name in _DEFAULTS and value == _DEFAULTS[name]:
                    continue
                self.size += len(value)
                exact += name, value
                loose += name, value.strip() if name == "text" else value
            elif name in _FREE_FORM:
                shown = repr(value)
                self.size += len(shown)
                exact += name, shown
                loose += name, self._without_nulls(name, value) if "None" in shown else _freeze(value)
            elif name in _DOUBTED_FIELDS and value is not None and value is not True:
                self.doubts += name, _freeze(value)
                exact += () if _says_nothing(name, value) else (name, self._read_nested(value)[0])
            elif not _says_nothing(name, value):
                strictly, loosely = self._read_nested(value)
                exact += name, strictly
                loose += (name, loosely) if loosely else ()
        return tuple(exact), () if loose == ["text", "", "type", "text"] else tuple(loose)

    def _without_nulls(self, name: str, value: Json) -> Hashable:
        """The check ignores a null in a tool's definition. For a call's input, the sources say both."""
        frozen = _freeze(value, nulls=False)
        if name == "input" and frozen != (whole := _freeze(value)):
            self.doubts += name, whole
        return frozen

    def _read_nested(self, value: Json) -> tuple[Form, Form]:
        if type(value) is str:
            value = [{"type": "text", "text": value}]
        if type(value) is dict:
            return self._read(value)
        if type(value) is not list:
            return (_freeze(value),), (_freeze(value),)
        forms = [self._read_nested(item) for item in value]
        return tuple([exact for exact, _ in forms]), tuple([loose for _, loose in forms if loose])

    def _note(self, kind: str, raw: JsonObject) -> tuple[Form, Form] | None:
        """Collect what matters beyond the block itself. Returns the forms of an attachment's source."""
        if kind in _REFERENCES:
            self.references += [as_text(raw.get(field)) for field in _REFERENCES[kind]]
        self.traits |= IMAGE * (kind == "image") | DEFINITION * (kind == "tool_definition")
        self.traits |= CITATIONS * (dig(raw, "citations", "enabled") is True)
        if kind == "url":  # the API compares the bytes that it fetches, not the address
            self.size += _ATTACHMENT_SIZE
            self.urls.append(as_text(raw.get("url")).partition("?")[0])  # a new query only renews a signed URL
            return (_freeze(raw),), ("url",)
        if kind == "base64":
            is_image = as_text(raw.get("media_type")).startswith("image/")
            self.size += _ATTACHMENT_SIZE if is_image else len(as_text(raw.get("data"))) // _BASE64_PER_CHARACTER
            return (_freeze(raw),), (_freeze(raw),)
        return None


def _says_nothing(name: str, value: Json) -> bool:
    """Serialisers differ in whether they write out defaults; the API reads the same request either way."""
    return name == "cache_control" or (not value and type(value) not in (int, float)) or value == _DEFAULTS.get(name)


def _freeze(value: Json, nulls: bool = True) -> Hashable:
    """Equal for the same parsed JSON, whatever its key order or the spelling of its numbers."""
    if type(value) is str:
        return value
    if type(value) is dict:
        return (
            "object",
            *[(name, _freeze(value[name], nulls)) for name in sorted(value) if nulls or value[name] is not None],
        )
    if type(value) is list:
        return ("array", *[_freeze(item, nulls) for item in value])
    return ("literal", repr(int(value) if type(value) is float and value.is_integer() else value))
