"""Mend cache markers."""

from collections.abc import Iterator

from tutorial.rules.mending.draft import Case, Draft, text_block
from tutorial.rules.mending.repair import Note
from tutorial.rules.request import MOST_MARKERS
from tutorial.rules.values import dig


def lift_to_result(case: Case) -> Iterator[Draft | Note]:
    draft = Draft(case.request)
    for finding in case.findings:
        result, marker = draft.at(finding.path.rsplit(".", 3)[0]), draft.at(finding.path)
        result["cache_control"] = result.get("cache_control") or marker
    draft.remove(finding.path for finding in case.findings)
    yield draft.note("marker-lifted")


def thin_markers(case: Case) -> Iterator[Draft | Note]:
    """Keeps the first breakpoint, which other conversations may share, and the latest ones."""
    markers = case.request.markers
    excess = len(markers) + (case.request.get("cache_control") is not None) - MOST_MARKERS
    if excess > 0:
        draft = Draft(case.request)
        draft.remove(f"{block.path}.cache_control" for block in markers[1 : 1 + excess])
        yield draft.note("marker-removed", path=markers[1].path, count=excess)


def shorten_lifetimes(case: Case) -> Iterator[Draft | Note]:
    draft = Draft(case.request)
    markers = [draft.at(block.path)["cache_control"] for block in case.request.markers]
    after_short = False
    for marker in filter(None, [*markers, draft.body.get("cache_control")]):
        if dig(marker, "ttl") != "1h":
            after_short = True
        elif after_short:
            marker["ttl"] = "5m"
    yield draft.note("lifetime-shortened")


def mark_last_entry(case: Case) -> Iterator[Draft | Note]:
    request, draft = case.request, Draft(case.request)
    entry = str(case.findings[0].params["entry"])
    blocks = [*request.tools, *request.system, *(block for message in request.messages for block in message.blocks)]
    for block in blocks:
        if block.path in (entry, f"{entry}.0", entry.removesuffix(".0")) and block.raw:
            if isinstance(draft.at(block.path), str):
                holder = draft.messages[block.message] if block.message >= 0 else draft.body
                holder[block.path.rpartition(".")[2]] = [target := text_block(block.text)]
            else:
                target = draft.at(block.path)
            target["cache_control"] = {"type": "ephemeral"}
            yield draft.note("marker-added", path=block.path)
            return
