"""An attempt names the version of its item by a hash. An author may keep that version through a rewording."""

from collections.abc import Iterable

from tutorial.course.items import Item, digest
from tutorial.course.scenario import Json
from tutorial.words import LANGUAGES

FILE = "versions.toml"


def hashes_of(table: Json, request: Json, kept: tuple[str, str] | None) -> dict[str, str]:
    """A kept version lapses as soon as anything but words changes."""
    wordless = digest([_without_words(table), request])
    content = kept[1] if kept and kept[0] == wordless else digest([table, request])
    return {"content_hash": content, "wordless_hash": wordless}


def as_toml(items: Iterable[Item]) -> str:
    lines = (f'{item.name} = ["{item.wordless_hash}", "{item.content_hash}"]\n' for item in items)
    return f"# Written by `midturn lessons --keep-versions`.\n[version]\n{''.join(lines)}"


def _without_words(value: Json) -> Json:
    if isinstance(value, dict):
        return {key: _without_words(inner) for key, inner in value.items() if key not in LANGUAGES}
    return [_without_words(inner) for inner in value] if isinstance(value, list) else value
