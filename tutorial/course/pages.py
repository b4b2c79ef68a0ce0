"""Splits a lesson's Markdown into pages (`# Title {#slug}`) and each page into parts (`/// kind | name`)."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from tutorial.course.excerpts import excerpt
from tutorial.course.labs import Lab
from tutorial.course.markup import CALLOUTS
from tutorial.course.parts import CodePart, ExamplePart, Part, ProsePart
from tutorial.course.text import Text

_FENCE = r"^(?P<fence>`{3,}).*?^(?P=fence)$"
_HEADING = re.compile(rf"{_FENCE}|^# (?P<heading>[^\n]*)$", re.MULTILINE | re.DOTALL)
_BLOCK = re.compile(
    rf"{_FENCE}|^/// *(?P<kind>[\w-]+)(?: *\| *(?P<name>[^\n]*?))? *\n(?P<body>(?:(?!^///).)*)(?P<end>^/// *$)?",
    re.MULTILINE | re.DOTALL,
)


@dataclass(frozen=True)
class PageSource:
    title: str
    parts: tuple[Part, ...]
    optional: bool


def parse_pages(markdown: str, lang: str, placeable: Mapping[str, Part], labs: Sequence[Lab]) -> dict[str, PageSource]:
    """`placeable` holds the parts that a block can name, by keys such as "cards" and "check | split-call"."""
    headings = [match for match in _HEADING.finditer(markdown) if match["heading"] is not None]
    if not headings or markdown[: headings[0].start()].strip():
        raise ValueError("the file must open with a page heading, such as `# Why it fails {#why}`")
    pages = {}
    for heading, end in zip(headings, [*(match.start() for match in headings[1:]), None], strict=True):
        named = re.fullmatch(r"(.+?) +\{#([a-z0-9-]+)( optional)?\} *", heading["heading"])
        if named and named[2] in pages:
            raise ValueError(f"two pages have the address `{{#{named[2]}}}`")
        if not named:
            raise ValueError(f"`{heading[0]}` must end in an address, such as `{{#why}}`")
        parts = tuple(_parts(markdown[heading.end() : end], lang, placeable, labs))
        if len(parts) > 1 and any(part.kind == "exercise" for part in parts):
            raise ValueError(f"an exercise fills its page, so move all else off `{heading[0]}` or into its `brief`")
        pages[named[2]] = PageSource(named[1], parts, optional=bool(named[3]))
    return pages


def _parts(markdown: str, lang: str, placeable: Mapping[str, Part], labs: Sequence[Lab]) -> Iterator[Part]:
    position = 0
    for block in _BLOCK.finditer(markdown):
        if block["fence"]:
            continue
        opening = block[0].partition("\n")[0]
        if not block["end"]:
            raise ValueError(f"`{opening}` is never closed by a line with only `///`")
        if option := re.match(r" {4}([\w-]+):", block["body"]):
            raise ValueError(f"`{opening}` has the unknown option `{option[1]}`; blocks take no options")
        if block["kind"] not in CALLOUTS:
            yield from _prose(markdown[position : block.start()], lang)
            yield _code(block, lang, labs) if block["kind"] == "code" else _placed(block, lang, placeable)
            position = block.end()
    yield from _prose(markdown[position:], lang)


def _prose(markdown: str, lang: str) -> list[Part]:
    return [ProsePart(Text({lang: markdown.strip()}))] if markdown.strip() else []


def _code(block: re.Match[str], lang: str, labs: Sequence[Lab]) -> CodePart:
    name, *methods = (block["name"] or "").split() or [""]
    lab = next((lab for lab in labs if lab.name == name), None)
    if lab is None:
        raise ValueError(f"`/// code` must name a lab of this lesson; it has: {', '.join(lab.name for lab in labs)}")
    caption = block["body"].strip()
    return CodePart("-".join([name, *methods]), excerpt(lab, methods), Text({lang: caption}) if caption else None)


def _placed(block: re.Match[str], lang: str, placeable: Mapping[str, Part]) -> Part:
    key = f"{block['kind']} | {block['name']}" if block["name"] else block["kind"]
    if key not in placeable:
        alike = [known for known in placeable if known.startswith(block["kind"])]
        kinds = dict.fromkeys([*(known.partition(" ")[0] for known in placeable), "code", *CALLOUTS])
        raise ValueError(f"`/// {key}` names nothing in this lesson; it has: {', '.join(alike or kinds)}")
    part, caption = placeable[key], block["body"].strip()
    if not caption:
        return part
    if not isinstance(part, ExamplePart | CodePart):
        raise ValueError(f"`/// {key}` takes no text inside it")
    return replace(part, caption=Text({lang: caption}))
