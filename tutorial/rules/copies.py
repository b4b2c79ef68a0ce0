"""Take private copies of a log's requests as they come. They repeat one another, so each distinct part is kept once."""

from collections.abc import Sequence

from tutorial.rules.envelope import Envelope
from tutorial.rules.history import Memo
from tutorial.rules.identical import exact_key, exact_keys, may_hold_surrogate, quick_key, quick_keys
from tutorial.rules.request import without_messages
from tutorial.rules.routine import copy_if_routine
from tutorial.rules.values import Json, JsonObject, plain

_STRIDE = 16  # messages that are recognised in one go


class Field:
    """A top-level field. A list of messages is kept apart, and stands here as an empty one."""

    __slots__ = ("key", "size", "value")

    def __init__(self, key: int, size: int, value: Json) -> None:
        self.key = key  # equal for identical values
        self.size = size
        self.value = value


class Fields:
    """All those of a request. Requests that differ only in their messages share one."""

    __slots__ = ("body", "keys", "size")

    def __init__(self, fields: dict[str, Field]) -> None:
        self.body = {name: field.value for name, field in fields.items()}
        self.keys = {name: field.key for name, field in fields.items()}
        self.size = sum(field.size for field in fields.values())


class RequestCopy:
    """It shares nothing with what the caller gave, which the caller may go on to change."""

    __slots__ = ("envelope", "fields", "messages", "reply")

    def __init__(self, envelope: Envelope, fields: Fields, messages: list[int], reply: int | None) -> None:
        self.envelope = envelope._replace(body=fields.body)
        self.fields = fields
        self.messages = messages  # their keys
        self.reply = reply  # the key of the response that was recorded for it


# A message's key, its value, the index at which it was first seen, its size, and what is known of it.
NewMessage = tuple[int, Json, int, int, Memo]


class Copier:
    def __init__(self) -> None:
        self.new_messages: list[NewMessage] = []  # until the reader takes them away
        self._seen: set[int] = set()
        self._values: dict[int, Field] = {}
        self._fields: dict[tuple[object, ...], Fields] = {}  # by their names and values
        self._latest_fields: dict[str, tuple[bytes, Field]] = {}  # by name, with their quick keys
        self._latest_strides: dict[int, tuple[bytes, list[int]]] = {}  # by place, with their quick keys
        self._older_strides: dict[int, list[int]] = {}  # by the hash of their quick key

    def copy(self, envelope: Envelope) -> RequestCopy:
        given, recording = envelope.body.get("messages"), envelope.recording
        given = given if isinstance(given, list | tuple) else []
        fields = self._fields_of(without_messages(envelope.body))
        keys: list[int] = []
        for end in range(_STRIDE, len(given) + 1, _STRIDE):
            keys += self._stride(given[len(keys) : end], len(keys))
        keys += self._messages(given[len(keys) :], len(keys))
        reply = None
        if recording and recording.content:
            (reply,) = self._messages([{"role": "assistant", "content": recording.content}], len(keys))
        return RequestCopy(envelope, fields, keys, reply)

    def _fields_of(self, body: JsonObject) -> Fields:
        """Most have the value that they had last."""
        fields = []
        for name, quick in zip(body, quick_keys(body.values()), strict=True):
            latest = self._latest_fields.get(name)
            if latest is None or latest[0] != quick:
                latest = self._latest_fields[name] = quick, self._field(body[name])
            fields.append(latest[1])
        key = *body, *fields
        if not (found := self._fields.get(key)):
            found = self._fields[key] = Fields(dict(zip(body, fields, strict=True)))
        return found

    def _field(self, value: Json) -> Field:
        key = hash(exact := exact_key(value))
        if key not in self._values:
            self._values[key] = Field(key, len(exact), plain(value))
        return self._values[key]

    def _stride(self, values: Sequence[Json], start: int) -> list[int]:
        """Most are the ones that stood in that place last, which takes no hashing to see."""
        quick, keys = quick_key(values), None
        if start in self._latest_strides:
            latest_quick, latest_keys = self._latest_strides[start]
            if quick == latest_quick:
                return latest_keys
            self._older_strides[hash(latest_quick)] = latest_keys
            keys = self._older_strides.get(hash(quick))
        keys = keys or self._messages(values, start)
        self._latest_strides[start] = quick, keys
        return keys

    def _messages(self, values: Sequence[Json], start: int) -> list[int]:
        exacts = exact_keys(values)
        keys = list(map(hash, exacts))
        for place, key in enumerate(keys):
            if key not in self._seen:
                value, exact = values[place], exacts[place]
                is_suspect = may_hold_surrogate(exact)
                routine = None if is_suspect else copy_if_routine(value)
                memo = Memo(is_suspect, routine is not None)
                self.new_messages.append((key, routine or plain(value), start + place, len(exact), memo))
                self._seen.add(key)
        return keys


class SharedParts:
    """Lets a whole log wait in memory at the size of its distinct content."""

    def __init__(self) -> None:
        self._copier = Copier()
        self._messages: dict[int, Json] = {}

    def shared(self, body: Json) -> Json:
        """An equal body, whose fields and messages are the very ones of earlier bodies that had them."""
        if type(body) is not dict or type(body.get("messages")) is not list:
            return body
        copy = self._copier.copy(Envelope(None, body, fragment=False))
        self._messages.update(new[:2] for new in self._copier.new_messages)
        self._copier.new_messages.clear()
        return copy.fields.body | {"messages": list(map(self._messages.__getitem__, copy.messages))}
