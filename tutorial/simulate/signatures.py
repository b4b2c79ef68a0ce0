"""Simulated signatures. Like real ones they record what their block is bound to, so checking one needs no log.

They end in a checksum, which shows damage. It holds no secret: forging a simulation gains nothing.
"""

from hashlib import blake2b
from typing import NamedTuple

from tutorial.rules.prefix.digest import bindings
from tutorial.rules.replay import CheckedRequest
from tutorial.rules.values import JsonObject, as_list, as_text, dig

PREFIX = "simulated"


def tag(*values: object) -> str:
    return blake2b(ascii(values).encode(), digest_size=6).hexdigest()


def prefix_tags(checked: CheckedRequest, summary: JsonObject | None = None) -> dict[str, str]:
    """By signature, what precedes each thinking block, and under REPLY what precedes the next one."""
    return {each.signature: tag(each.head, each.history) for each in bindings(checked, summary)}


def opening_summary(body: JsonObject) -> str:
    """The signature of the on-demand summary that the messages begin with; empty without one."""
    blocks = (block for message in as_list(body.get("messages")) for block in as_list(dig(message, "content")))
    first = next(blocks, None)
    return as_text(dig(first, "signature")) if dig(first, "type") == "compaction" else ""


class SignatureFields(NamedTuple):
    """What the signature of a thinking block records. Every field but the model is a tag."""

    model: str  # the plain id; empty for a model that we do not know
    prefix: str
    predecessor: str  # of the thinking block before it; empty for the first
    summary: str  # of the on-demand summary that its conversation began with, if any

    @property
    def signature(self) -> str:
        return ".".join((PREFIX, *self, tag(*self)))

    @classmethod
    def read(cls, signature: str) -> "SignatureFields | None":
        """None unless the signature is exactly as we made it."""
        fields = signature.split(".", len(cls._fields) + 1)[1:-1]
        if len(fields) != len(cls._fields):
            return None
        seal = cls(*fields)
        return seal if seal.signature == signature else None


def sign_summary(prefix: str, content: object) -> str:
    fields = prefix, tag(content)
    return ".".join((PREFIX, *fields, tag(*fields)))


def summary_content_tag(signature: str) -> str | None:
    """The tag of the text that a summary was signed with; None unless the signature is exactly as we made it."""
    parts = signature.split(".", 3)
    return parts[2] if len(parts) == 4 and parts[0] == PREFIX and parts[3] == tag(*parts[1:3]) else None
