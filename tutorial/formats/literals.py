"""One Python or JavaScript expression -> its value. Nothing is run.

`ast` and JSON5 parsers want a whole, valid document. A paste is a fragment among prose or log lines, with
variables, type assertions and gaps, and its faults need a cause and a line.
"""

import json
from typing import Any

from tutorial.formats.errors import DEPTH_LIMIT, ParseError
from tutorial.formats.scope import Scope, Unknown, first_unknown
from tutorial.formats.strict import finite
from tutorial.formats.tokens import Tokens

_ABSENT = object()
_CONSTANTS = {"true": True, "True": True, "false": False, "False": False, "null": None, "None": None}
_CONSTANTS_FOR_ABSENCE = {"undefined", "NOT_GIVEN", "not_given", "omit"}
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_STARTS_CODE = {"await", "new", "lambda", "function", "async", "not", "typeof", "<", "!", "-", "/"}
_CONTINUES_CODE = {*".([/-?|&%<>=!", "**", "if", "for", "or", "and", "in", "is"}


class Parser:
    def __init__(self, text: str) -> None:
        self.tokens = Tokens(text)
        self.scope = Scope(len(text))
        self._depth = 0

    def at(self, offset: int) -> "Parser":
        self._depth = 0
        self.tokens.seek(offset)
        return self

    def expression(self) -> Any:
        tokens, start = self.tokens, self.tokens.start
        value = self.primary()
        if tokens.word in (",", "}", "]"):
            return value
        terms = [value]
        while tokens.word in ("+", "*"):
            operator, operand = tokens.advance(), self.primary()
            terms.append(self.scope.multiply(terms.pop(), operand, start) if operator == "*" else operand)
        value = self._sum(terms, start)
        if not self._depth and tokens.on_new_line() and tokens.word != ".":
            return value
        if tokens.word in ("as", "satisfies"):
            self._skip(in_type=True)
        elif tokens.word in _CONTINUES_CODE:
            self._skip()
            return Unknown(start)
        return value

    def _sum(self, terms: list[Any], start: int) -> Any:
        if len(terms) > 1 and all(isinstance(term, str) for term in terms):
            for term in terms:
                self.scope.pay_for(term, start)
            return "".join(terms)
        total = terms[0]
        for term in terms[1:]:
            total = self.scope.add(total, term, start)
        return total

    def primary(self) -> Any:
        tokens, start = self.tokens, self.tokens.start
        if tokens.kind == "string":
            parts = [self.scope.string(tokens.advance(), start)]
            while tokens.kind == "string" and (self._depth or not tokens.on_new_line()):
                parts.append(self.scope.string(tokens.advance(), start))
            return parts[0] if len(parts) == 1 else first_unknown(parts) or "".join(parts)
        if tokens.word in _CLOSERS:
            opener = tokens.word
            items, fields, has_comma = self.bracketed()
            if opener == "{":
                return items[0] if items else fields
            return items[0] if opener == "(" and len(items) == 1 and not has_comma else items
        if tokens.kind == "number":
            return _number(tokens.advance(), start)
        if tokens.word in _STARTS_CODE:
            self._skip()
            return Unknown(start)
        if tokens.kind == "name":
            return self._named()
        raise tokens.unexpected()

    def bracketed(self) -> tuple[list[Any], dict[str, Any], bool]:
        """What stands between a pair of brackets: plain items, named fields, and whether there was a comma."""
        tokens = self.tokens
        self._depth += 1
        if self._depth > DEPTH_LIMIT + 1:
            raise ParseError("too-deep", tokens.start)
        opener = tokens.advance()
        items: list[Any] = []
        fields: dict[str, Any] = {}
        has_comma = False
        while not tokens.take(_CLOSERS[opener]):
            if tokens.kind == "spread":
                self._spread(opener, items, fields)
            elif opener == "{":
                self._field(items, fields)
            elif opener == "(" and tokens.kind == "name" and self._is_keyword():
                name, _ = tokens.advance(), tokens.advance()
                fields[name] = self.expression()
            else:
                item = self.expression()
                items.append(None if item is _ABSENT else item)
            if tokens.take(","):
                has_comma = True
            elif tokens.word != _CLOSERS[opener]:
                raise tokens.unexpected()
        self._depth -= 1
        return items, {key: value for key, value in fields.items() if value is not _ABSENT}, has_comma

    def _is_keyword(self) -> bool:
        following = self.tokens.text[self.tokens.end : self.tokens.end + 40].lstrip()
        return following.startswith("=") and not following.startswith(("==", "=>"))

    def _spread(self, opener: str, items: list[Any], fields: dict[str, Any]) -> None:
        start, stars = self.tokens.start, self.tokens.advance()
        value = self.expression()
        if not isinstance(value, dict if opener == "{" or stars == "**" else list):
            items.append(value if isinstance(value, Unknown) else Unknown(start))
            return
        self.scope.pay_for(value, start)
        if isinstance(value, dict):
            fields.update(value)
        else:
            items.extend(value)

    def _field(self, unknowns: list[Any], fields: dict[str, Any]) -> None:
        tokens, start, kind = self.tokens, self.tokens.start, self.tokens.kind
        if kind not in ("name", "string", "number") and tokens.word != "[":
            raise tokens.unexpected()
        key = tokens.advance() if kind in ("name", "number") else self.primary()
        if isinstance(key, list) and len(key) == 1:
            key = key[0]
        if tokens.take(":"):
            value = self.expression()
        elif kind == "name" and tokens.word in (",", "}"):
            value = self.scope.get(key, start)
        else:
            raise tokens.unexpected()
        if isinstance(key, str):
            fields[key] = value
        else:
            unknowns.append(Unknown(start))

    def _named(self) -> Any:
        start, name = self.tokens.start, self.tokens.advance()
        last_part = name.rpartition(".")[2]
        if name in _CONSTANTS:
            return _CONSTANTS[name]
        if self.tokens.word == "(" and (self._depth or not self.tokens.on_new_line()):
            return self._called(name, start)
        if last_part in _CONSTANTS_FOR_ABSENCE:
            return _ABSENT if self._depth else Unknown(start)
        if name not in self.scope.variables:
            if name in ("NaN", "nan", "Infinity", "inf"):
                return Unknown(start, "number")
            if any(constant.startswith(name) for constant in ("true", "false", "null")):
                return Unknown(start, "syntax")  # someone is typing it
        return self.scope.get(name, start)

    def _called(self, name: str, start: int) -> Any:
        items, fields, _ = self.bracketed()
        if name == "dict" and all(isinstance(item, dict) for item in items):
            for item in items:
                self.scope.pay_for(item, start)
            return {key: value for source in [*items, fields] for key, value in source.items()}
        if name == "Omit":
            return _ABSENT
        if name.rpartition(".")[2][0].isupper() and not items:
            # An SDK object prints every field; those that are None were not sent, and `parsed_output` never is.
            return {key: value for key, value in fields.items() if value is not None and key != "parsed_output"}
        if name in ("json.dumps", "JSON.stringify") and len(items) == 1 and not fields:
            value = self.scope.snapshot(items[0], start)
            compact = {"separators": (",", ":"), "ensure_ascii": False} if name == "JSON.stringify" else {}
            return first_unknown(value) or json.dumps(value, **compact)  # type: ignore[arg-type]
        return Unknown(start)

    def _skip(self, *, in_type: bool = False) -> None:
        """Step over code up to the next comma or closing bracket. Outside brackets, the scanner does that."""
        tokens, depth = self.tokens, 0
        while self._depth and (depth or tokens.word not in (",", ")", "]", "}")):
            if tokens.kind in ("end", "unclosed"):
                raise tokens.unexpected()
            word = tokens.advance()
            depth += word in _CLOSERS or (in_type and word == "<")
            depth -= depth > 0 and (word in (")", "]", "}") or (in_type and word == ">"))


def _number(spelling: str, start: int) -> Any:
    try:
        if "x" in spelling.lower():
            return int(str(int(spelling, 16)))
        return int(spelling) if spelling.lstrip("+-").replace("_", "").isdigit() else finite(spelling)
    except ValueError:
        return Unknown(start, "number")
