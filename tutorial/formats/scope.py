"""The variables of pasted code, and the little arithmetic that is worked out on them."""

import re
from typing import Any

from tutorial.formats.envelope import BETA
from tutorial.formats.errors import CODE_LIMIT, DEPTH_LIMIT, ParseError
from tutorial.formats.tokens import unescape

_NODE_COST = 16
_SNAPSHOT_RATE = 0.25  # every call copies the history, which a thousand turns must be able to afford
_LARGEST_OPERAND = 10**18
_TEMPLATE_PART = re.compile(r"\\.|\$\{([^{}]*)\}?", re.DOTALL)
_F_STRING_PART = re.compile(r"\{\{|\}\}|\{([^{}]*)\}?")


class Unknown:
    """A value that only running the code would give. It is an error only if a request holds it."""

    def __init__(self, offset: int, cause: str = "computed") -> None:
        self.error = ParseError(cause, offset)


def first_unknown(value: Any) -> Unknown | None:
    if isinstance(value, dict | list):
        return next(filter(None, map(first_unknown, value.values() if isinstance(value, dict) else value)), None)
    return value if isinstance(value, Unknown) else None


class Scope:
    def __init__(self, text_length: int) -> None:
        self.variables: dict[str, Any] = {}
        # `a = a + a`, repeated, doubles with each line: whatever is built is paid for.
        self._allowance: float = 4 * CODE_LIMIT + _NODE_COST * text_length

    def pay_for(self, value: Any, offset: int, times: float = 1) -> None:
        self._allowance -= times * len(value) * (1 if isinstance(value, str) else _NODE_COST)
        if self._allowance < 0:
            raise ParseError("code-builds-too-much", offset)

    def get(self, name: str, offset: int) -> Any:
        return self.variables[name] if name in self.variables else Unknown(offset)

    def add(self, left: Any, right: Any, offset: int) -> Any:
        if type(left) is type(right) and isinstance(left, str | list):
            self.pay_for(left, offset)
            self.pay_for(right, offset)
            return left + right
        return left + right if _is_count(left) and _is_count(right) else Unknown(offset)

    def multiply(self, left: Any, right: Any, offset: int) -> Any:
        if isinstance(left, str | list) and _is_count(right):
            self.pay_for(left, offset, times=right)
            return left * right
        return left * right if _is_count(left) and _is_count(right) else Unknown(offset)

    def string(self, literal: str, offset: int) -> Any:
        """The text of a string token, with the variables of an f-string or a template filled in."""
        quoted = literal.lstrip("rRfFuUbB")
        prefix = literal[: len(literal) - len(quoted)].lower()
        width = 3 if quoted.startswith(('"""', "'''")) else 1
        text = quoted[width:-width]
        decode = str if "r" in prefix else unescape
        if quoted[0] != "`" and "f" not in prefix:
            return decode(text)
        pieces, position = [], 0
        for part in (_TEMPLATE_PART if quoted[0] == "`" else _F_STRING_PART).finditer(text):
            if part[0][0] == "\\":
                continue
            filling = part[0][0] if part[1] is None else self.variables.get(part[1].strip())
            if not (isinstance(filling, str) or _is_count(filling)):
                return Unknown(offset + len(prefix) + width + part.start())
            pieces += [decode(text[position : part.start()]), str(filling)]
            self.pay_for(pieces[-1], offset)
            position = part.end()
        return "".join(pieces) + decode(text[position:])

    def snapshot(self, value: Any, offset: int, depth: int = 0) -> Any:
        """A copy that a later `append` leaves alone."""
        if depth > DEPTH_LIMIT:
            raise ParseError("too-deep", offset)
        if isinstance(value, str | list | dict):
            self.pay_for(value, offset, _SNAPSHOT_RATE)
        if isinstance(value, list):
            return [self.snapshot(item, offset, depth + 1) for item in value]
        if not isinstance(value, dict):
            return value
        self.pay_for("".join(value), offset, _SNAPSHOT_RATE)
        copy = {key: self.snapshot(item, offset, depth + 1) for key, item in value.items()}
        # Headers whose betas are unknown must not pass for headers without betas.
        return first_unknown([item for key, item in copy.items() if key.lower() == BETA]) or copy


def _is_count(value: Any) -> bool:
    return type(value) is int and 0 <= value < _LARGEST_OPERAND
