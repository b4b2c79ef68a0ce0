"""Where `cache_control` may stand, how often, and in which order of lifetimes."""

from collections.abc import Iterator

from tutorial.rules.blocks import MOST_MARKERS
from tutorial.rules.family import Family
from tutorial.rules.history import Message
from tutorial.rules.report import Finding
from tutorial.rules.request import Request, Setup
from tutorial.rules.target import platform_of, rejected, rejected_if, uncertain
from tutorial.rules.toolbox import definition_in
from tutorial.rules.values import Json, dig

_Marker = tuple[str, Json]  # its path and lifetime


def _message(setup: Setup, message: Message) -> Iterator[Finding]:
    for block in message.blocks if "tool_result" in message.types else ():
        for part in block.parts if type(block.raw.get("content")) is list else ():
            if part.marker is not None:
                yield rejected("marker-inside-result", f"{part.path}.cache_control")


def _request(request: Request) -> Iterator[Finding]:
    markers = _explicit(request)
    count, certain = len(markers), True
    if (automatic := request.get("cache_control")) is not None:
        count += 1
        if "automatic-caching" in platform_of(request).doubts:
            yield uncertain("automatic-caching-on-bedrock", "cache_control")
        last = request.last_cacheable
        if last is None or last.marker is None:
            markers.append(("cache_control", _ttl(automatic)))
        elif _ttl(last.marker) != _ttl(automatic):
            yield rejected("automatic-ttl-conflict", f"{last.path}.cache_control")
        else:  # the sources say both that it then does nothing and that it needs a free slot
            certain = len(markers) > MOST_MARKERS
    if count > MOST_MARKERS:
        fifth = markers[MOST_MARKERS][0] if len(markers) > MOST_MARKERS else "cache_control"
        on_thread = {"variant": "thread", "unsupported": "cache_control"} if request.thread else {}
        yield rejected_if(certain, "too-many-markers", fifth, count=count, **on_thread)
    short = None
    for path, ttl in markers:
        if ttl == "5m":
            short = short or path
        elif ttl == "1h" and short:
            yield rejected("ttl-out-of-order", path, earlier=short)
            return


def _explicit(request: Request) -> list[_Marker]:
    placed = [(block, f"{block.path}.cache_control", block.marker) for block in request.counted_markers]
    inside = [
        (block, f"{block.path}.tool.definition.cache_control", marker)
        for block in request.blocks_of("tool_addition")
        if (marker := definition_in(block.raw).get("cache_control")) is not None
        and not (request.thread and block.message < request.thread.held)
    ]
    if inside:
        placed = sorted(placed + inside, key=lambda each: (each[0].message, each[0].message >= 0 and each[0].index))
    return [(path, _ttl(marker)) for _, path, marker in placed]


def _ttl(marker: Json) -> Json:
    return dig(marker, "ttl") or "5m"


FAMILY = Family(message=_message, request=_request, skips_routine=True)
