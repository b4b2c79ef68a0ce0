"""Requests for tests, as keyword arguments whose messages, prompt and tools are in the lessons' notation."""

from copy import deepcopy

from tutorial.course.examples import example_of
from tutorial.course.notation import Library, parse_message
from tutorial.rules import facts
from tutorial.rules.catalogue import rules

# Long enough to pass the minimum cacheable length of the current models.
LIBRARY = Library(
    {"HANDBOOK": "Answer from the handbook, name the section you used, and say so when it is silent. " * 45}, {}
)


def conversation(*, platform="claude-api", then=(), **fields):
    """One request, and one more for each set of changed fields in `then`."""
    steps = [{"model": facts.platforms()[platform].spell(facts.DEFAULT_MODEL), "max_tokens": 2048, **fields}]
    for changes in then:
        steps.append(steps[-1] | changes)
    return [_request(**deepcopy(step)) for step in steps]


def examples(*kinds):
    """Those of every rule, each with its rule."""
    return [(rule, example_of(rule, kind)) for rule in rules().values() for kind in kinds or ("failing", "passing")]


def _request(*, messages=("user: Is order 4417 on its way?",), betas=(), version="2023-06-01", headers=True, **body):
    sent = {"anthropic-version": version}
    if betas:
        sent["anthropic-beta"] = ",".join(facts.betas().get(name, [name])[0] for name in betas)
    if isinstance(body.get("system"), str):
        body["system"] = _message(f"system: {body['system']}")["content"]
    if isinstance(body.get("tools"), list):
        body["tools"] = [LIBRARY.tool(tool) if isinstance(tool, str) else tool for tool in body["tools"]]
    body["messages"] = list(map(_message, messages)) if isinstance(messages, list | tuple) else messages
    return {"headers": sent, "body": body} if headers else body


def _message(message):
    """A line, a line with further fields, or any JSON value."""
    if isinstance(message, list):
        return _message(message[0]) | message[1]
    if not isinstance(message, str):
        return message
    role, _, source = message.partition(": ")
    return parse_message(role, source, [], LIBRARY, "")


def threshold_summary(text):
    """Unlike `<summary>`, it has no signature."""
    return f'<json> {{"type": "compaction", "content": "{text}"}}'


FALLBACK = '<json> {"type": "fallback", "from": {"model": "claude-fable-5-2"}, "to": {"model": "claude-opus-4-8"}}'
