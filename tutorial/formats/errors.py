"""Why some input could not be read, and the limits on what is."""

from tutorial.formats.phrases import say

MEGABYTE = 1024 * 1024
DOCUMENT_LIMIT = 256 * MEGABYTE  # one line of a JSON Lines log, or the whole of any other input
CODE_LIMIT = 8 * MEGABYTE  # one value that is not strict JSON
DEPTH_LIMIT = 100
CODE_TOO_LARGE = ("code-too-large", "code-builds-too-much")  # as it is written, or once it is worked out


class ReadError(ValueError):
    """Input that holds no readable request. `cause` is a stable id; `line` and `column` count from 1."""

    def __init__(self, cause: str, line: int = 1, column: int | None = None, format_id: str | None = None) -> None:
        super().__init__(cause, line, column, format_id)
        self.cause, self.line, self.column, self.format_id = cause, line, column, format_id

    def problem(self, lang: str = "en") -> str:
        limits = {"depth": DEPTH_LIMIT, "document": DOCUMENT_LIMIT // MEGABYTE, "code": CODE_LIMIT // MEGABYTE}
        name = self.format_id and say(f"format-{self.format_id}", lang)
        words = say(f"cause-{self.cause}", lang, name=name, **limits)
        return words + say("on-bedrock", lang) if self.format_id == "converse" else words

    def message(self, lang: str = "en") -> str:
        return say("at-line", lang, line=self.line, problem=self.problem(lang))

    def to_dict(self, lang: str = "en") -> dict[str, object]:
        return {"cause": self.cause, "line": self.line, "message": self.message(lang)}

    def __str__(self) -> str:
        return self.message()


class Unrelated(ReadError):  # noqa: N818
    """Other traffic in a recording. It is reported only if there is nothing else."""


class ParseError(Exception):
    """A cause at an offset. Lines are counted only for the one error that is shown."""

    def __init__(self, cause: str, offset: int, format_id: str | None = None) -> None:
        self.cause, self.offset, self.format_id = cause, offset, format_id

    def located(self, text: str, first_line: int) -> ReadError:
        offset = min(self.offset, len(text.rstrip()))
        line, column = first_line + text.count("\n", 0, offset), offset - text.rfind("\n", 0, offset)
        return ReadError(self.cause, line, column, self.format_id)
