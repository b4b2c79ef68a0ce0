"""The caller of a gateway, who does everything right, and what the gateway owes that caller."""

from collections.abc import Iterator

from tutorial.labs.events import Moment, Scenario, tool_change
from tutorial.labs.faults import Fault
from tutorial.rules import facts
from tutorial.rules.envelope import BETA_HEADER, VERSION_HEADER
from tutorial.rules.request import Request, parse
from tutorial.rules.values import JsonObject, compact_json

CALLER_KEY = "caller-key-0000"
# Other goals cover the first four, and a gateway may have reasons of its own to set the others.
_FREE_FIELDS = ("messages", "system", "tools", "cache_control", "max_tokens", "metadata")


def incoming(scenario: Scenario) -> list[JsonObject]:
    """The caller's requests."""
    declared = Moment(scenario.start).declared
    features = ["block-binding"] if "block_binding" in scenario.start.get("thinking", {}) else []
    requests, messages, results, words, held = [], [], [], [], []
    for event in scenario.events:
        match event.method:
            case "user":
                words.append({"type": "text", "text": event.args[0]})
            case "tool_result":
                results.append({"type": "tool_result", "tool_use_id": event.args[0], "content": event.args[1]})
            case "reply":
                messages.append({"role": "assistant", "content": event.args[0]})
            case "notice":
                held.append({"role": "system", "content": event.args[0]})
            case "remind_once":
                held.append({"role": "system", "content": event.args[0], "clear_at": "next_user_message"})
                features.append("clear-at")
            case "tool_added" | "tool_removed":
                held.append({"role": "system", "content": [tool_change(event, declared)]})
                features.append("inline-tools")
            case "request":
                messages += [{"role": "user", "content": results + words}, *held]
                results, words, held = [], [], []
                headers = {"x-api-key": CALLER_KEY, VERSION_HEADER: "2023-06-01"}
                if features:
                    headers[BETA_HEADER] = ",".join(facts.betas()[each][0] for each in dict.fromkeys(features))
                requests.append({"headers": headers, "body": scenario.start | {"messages": list(messages)}})
    return requests


def forwarding_faults(given: JsonObject, sent: Request, *, hides_key: bool) -> Iterator[Fault]:
    for beta in sorted(parse(given).betas - sent.betas):
        yield Fault("forwarded", "beta-dropped", {"beta": beta})
    for name, value in given["body"].items():
        if name not in _FREE_FIELDS and sent.body.get(name) != value:
            yield Fault("forwarded", "field-changed", {"field": name}, name)
    if _drops_blocks(sent) and not _drops_blocks(parse(given)):
        yield Fault("forwarded", "errors-hidden", path="thinking")
    if hides_key and CALLER_KEY in compact_json(sent.headers):
        yield Fault("key", "key-forwarded")


def _drops_blocks(request: Request) -> bool:
    return bool(request.get("thinking", "block_binding", "prefix_mismatch_behavior") == "drop_block")
