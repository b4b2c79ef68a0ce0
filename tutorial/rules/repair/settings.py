"""Replace a setting that the model refuses with the nearest one that it takes."""

from collections.abc import Iterator

from tutorial.rules.facts import EFFORT_LEVELS
from tutorial.rules.repair.proposal import Case, Proposal
from tutorial.rules.repair.results import Note
from tutorial.rules.target import LEAST_BUDGET, forces_a_call
from tutorial.rules.values import JsonObject, compact_json, dig

_OFF = ("disabled", "between_tools")


def change_thinking(case: Case) -> Iterator[Proposal | Note]:
    """Thinking stays on, or off, wherever the model has a way to say so in such a request."""
    request = case.request
    assert request.model
    given, modes = request.get("thinking"), request.model.thinking_types
    kept = {name: given[name] for name in ("display", "block_binding") if name in given}
    choices: list[JsonObject] = [{"type": "adaptive", **kept}]
    if given["type"] in _OFF:
        choices[:0] = [{"type": mode} for mode in _OFF]
    elif (budget := _budget(case)) and not forces_a_call(request):
        choices.append({"type": "enabled", "budget_tokens": budget, **kept})
    elif "adaptive" not in modes:
        choices.append({"type": "disabled"})
    for thinking in choices:
        if thinking["type"] in modes:
            yield _with(case, "thinking", thinking)


def lower_budget(case: Case) -> Iterator[Proposal | Note]:
    if budget := _budget(case):
        yield _with(case, "thinking.budget_tokens", budget)


def raise_budget(case: Case) -> Iterator[Proposal | Note]:
    path = "thinking.budget_tokens"
    if _budget(case) and any(each.path == path for each in case.findings):
        yield _with(case, path, LEAST_BUDGET)


def _budget(case: Case) -> int | None:
    """Half of `max_tokens`, which leaves room for the answer."""
    most = case.request.get("max_tokens")
    return max(most // 2, LEAST_BUDGET) if type(most) is int and most > LEAST_BUDGET else None


def lower_effort(case: Case) -> Iterator[Proposal | Note]:
    """The repairer takes the first level that it can prove, so the highest comes first."""
    request, path = case.request, "output_config.effort"
    if request.model and not request.model.effort_levels:
        yield _without(case, [path if len(request.get("output_config")) > 1 else "output_config"])
    else:
        lower = EFFORT_LEVELS[: EFFORT_LEVELS.index(request.get("output_config", "effort"))]
        yield from (_with(case, path, level) for level in reversed(lower))


def lower_max_tokens(case: Case) -> Iterator[Proposal | Note]:
    for finding in case.findings:
        if finding.params.get("variant") == "output":
            yield _with(case, "max_tokens", finding.params["limit"])


def remove_speed(case: Case) -> Iterator[Proposal | Note]:
    yield _without(case, ["speed"])


def remove_blank_stops(case: Case) -> Iterator[Proposal | Note]:
    if paths := [each.path for each in case.findings if each.path.startswith("stop_sequences.")]:
        yield _without(case, paths)


def remove_beside_compaction(case: Case) -> Iterator[Proposal | Note]:
    """These settings would do nothing in a request for a summary."""
    paths = [each.path for each in case.findings if each.params.get("variant") == "field"]
    paths += ["context_management" for each in case.findings if each.path == "compaction"]
    if paths:
        yield _without(case, paths)


def clear_thinking_first(case: Case) -> Iterator[Proposal | Note]:
    if case.findings[0].params.get("variant") is None:
        proposal = Proposal(case.request)
        proposal.at("context_management.edits").sort(key=lambda edit: dig(edit, "type") != "clear_thinking_20251015")
        yield proposal.note("edits-reordered")


def _with(case: Case, path: str, value: object) -> Proposal:
    proposal = Proposal(case.request)
    proposal.put(path, value)
    shown = {name: value[name] for name in ("type", "budget_tokens") if name in value} if type(value) is dict else value
    return proposal.note("setting-changed", path=path, value=compact_json(shown))


def _without(case: Case, paths: list[str]) -> Proposal:
    proposal = Proposal(case.request)
    proposal.remove(paths)
    return proposal.note("parameters-removed", names=", ".join(f"`{path}`" for path in paths[:5]))
