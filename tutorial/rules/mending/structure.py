"""Mend headers, tool pairs, empty content and cache markers."""

from collections.abc import Iterator

from tutorial.rules.mending.draft import Case, Draft, Mender, text_block
from tutorial.rules.mending.repair import Note
from tutorial.rules.request import MOST_MARKERS, Request, Turn
from tutorial.rules.values import JsonObject, dig

_NO_RESULT = "No result was recorded for this call."
_FAILED = "The tool failed and gave no details."


def add_betas(case: Case) -> Iterator[Draft | Note]:
    draft = Draft(case.request)
    draft.add_betas(list(dict.fromkeys(str(each.params["beta"]) for each in case.findings if "beta" in each.params)))
    yield draft


def results_first(case: Case) -> Iterator[Draft | Note]:
    draft = Draft(case.request)
    emptied = []
    for turn in case.turns:
        results = [draft.at(block.path) for block in turn.blocks if block.type == "tool_result"]
        for message in turn.messages:
            if "tool_result" in message.types:
                blocks = draft.blocks(message.index)
                blocks[:] = [block for block in blocks if dig(block, "type") != "tool_result"]
                if not blocks and message.index > turn.start:
                    emptied.append(message.path)
        draft.blocks(turn.start)[:0] = results
    draft.remove(emptied)
    yield draft.note("results-first")


def answer_calls(case: Case) -> Iterator[Draft | Note]:
    request, draft = case.request, Draft(case.request)
    answered = {block.string("tool_use_id") for block in request.blocks_of("tool_result")}
    count = 0
    for turn in reversed(case.turns):
        calls = [block.string("id") for block in turn.blocks if block.type == "tool_use"]
        if any(call in answered for call in calls) and not _holds_results(request, turn):
            yield Note("result-elsewhere")
            return
        results = [_error_result(call) for call in dict.fromkeys(calls) if call not in answered]
        count += len(results)
        if turn.end < len(request.messages) and request.messages[turn.end].role == "user":
            draft.blocks(turn.end)[:0] = results
        elif results:
            draft.messages.insert(turn.end, {"role": "user", "content": results})
    yield draft.note("results-added", count=count)


def explain_failure(case: Case) -> Iterator[Draft | Note]:
    draft = Draft(case.request)
    for finding in case.findings:
        draft.at(finding.path)["content"] = _FAILED
    yield draft.note("failure-explained")


def stray_result(case: Case) -> Iterator[Draft | Note]:
    yield Note("stray-result")


def remover(note: str) -> Mender:
    """Removes what each finding points at, which must be something that says nothing or says it twice."""

    def remove(case: Case) -> Iterator[Draft | Note]:
        draft = Draft(case.request)
        paths = list(dict.fromkeys(finding.path for finding in case.findings))
        draft.remove(paths)
        yield draft.note(note, path=paths[0], count=len(paths))

    return remove


def remove_sampling(case: Case) -> Iterator[Draft | Note]:
    if parameters := [each for each in case.findings if each.path in ("temperature", "top_p", "top_k")]:
        draft = Draft(case.request)
        names = list(dict.fromkeys(finding.path for finding in parameters))
        draft.remove(names)
        yield draft.note("parameters-removed", names=", ".join(f"`{name}`" for name in names))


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


def _holds_results(request: Request, turn: Turn) -> bool:
    return any("tool_result" in later.types for later in request.turns[turn.number + 1 : turn.number + 2])


def _error_result(call_id: str) -> JsonObject:
    return {"type": "tool_result", "tool_use_id": call_id, "is_error": True, "content": _NO_RESULT}
