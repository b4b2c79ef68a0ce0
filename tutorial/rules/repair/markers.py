"""Repair cache markers."""

from collections.abc import Iterator

from tutorial.rules.blocks import MOST_MARKERS
from tutorial.rules.repair.proposal import Case, Proposal, text_block
from tutorial.rules.repair.results import Note
from tutorial.rules.values import dig


def lift_to_result(case: Case) -> Iterator[Proposal | Note]:
    proposal = Proposal(case.request)
    for finding in case.findings:
        result, marker = proposal.at(finding.path.rsplit(".", 3)[0]), proposal.at(finding.path)
        result["cache_control"] = result.get("cache_control") or marker
    proposal.remove(finding.path for finding in case.findings)
    yield proposal.note("marker-lifted")


def thin_markers(case: Case) -> Iterator[Proposal | Note]:
    """Keeps the first breakpoint, which other conversations may share, and the latest ones."""
    markers = case.request.counted_markers
    excess = len(markers) + (case.request.get("cache_control") is not None) - MOST_MARKERS
    if excess > 0:
        proposal = Proposal(case.request)
        proposal.remove(f"{block.path}.cache_control" for block in markers[1 : 1 + excess])
        yield proposal.note("marker-removed", path=markers[1].path, count=excess)


def shorten_lifetimes(case: Case) -> Iterator[Proposal | Note]:
    proposal = Proposal(case.request)
    markers = [proposal.at(block.path)["cache_control"] for block in case.request.markers]
    after_short = False
    for marker in filter(None, [*markers, proposal.body.get("cache_control")]):
        if dig(marker, "ttl") != "1h":
            after_short = True
        elif after_short:
            marker["ttl"] = "5m"
    yield proposal.note("lifetime-shortened")


def mark_last_entry(case: Case) -> Iterator[Proposal | Note]:
    request, proposal = case.request, Proposal(case.request)
    entry = str(case.findings[0].params["entry"])
    blocks = [*request.tools, *request.blocks()]
    for block in blocks:
        if block.path in (entry, f"{entry}.0", entry.removesuffix(".0")) and block.raw:
            if isinstance(proposal.at(block.path), str):
                holder = proposal.messages[block.message] if block.message >= 0 else proposal.body
                holder[block.path.rpartition(".")[2]] = [target := text_block(block.text)]
            else:
                target = proposal.at(block.path)
            target["cache_control"] = {"type": "ephemeral"}
            yield proposal.note("marker-added", path=block.path)
            return
