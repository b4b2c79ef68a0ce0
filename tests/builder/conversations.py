"""Conversations and page readers that the builder's tests share."""

from html.parser import HTMLParser

from django.template import engines
from hypothesis import strategies as st

from tutorial.builder.strip import draw
from tutorial.builder.verdicts import summarize
from tutorial.rules import check

LOOP = ["user: Where is it?", "assistant: <thinking a> | <call get_order toolu_1>", "user: <result toolu_1> Shipped."]
AGENT = {"tools": ["get_order"], "system": "$HANDBOOK", "cache_control": {"type": "ephemeral"}}

WORDS = "type text role content user assistant system tool tool_use tool_result tool_addition thinking id name source"
words = st.sampled_from([*WORDS.split(), "", "\ud800", "\x00", "a.b", "<b>", "tool_use_id", "definition", "image"])
json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | words,
    lambda values: st.lists(values, max_size=3) | st.dictionaries(words, values, max_size=4),
    max_leaves=8,
)
blocks = json_values | st.builds(
    lambda kind, rest: {**rest, "type": kind}, words, st.dictionaries(words, json_values, max_size=3)
)
messages = json_values | st.fixed_dictionaries(
    {"role": words | json_values, "content": st.lists(blocks, max_size=3) | json_values}
)
bodies = st.fixed_dictionaries(
    {"messages": st.lists(messages, max_size=3) | json_values},
    optional=dict.fromkeys(
        ["model", "tools", "system", "thinking", "output_config"], st.lists(blocks, max_size=2) | json_values
    ),
)


def long_chat(count):
    return [f"{'assistant' if number % 2 else 'user'}: Turn {number}" for number in range(count)]


def render(requests, call="strip(view)", *, judged=True):
    result = check(requests, one_conversation=True).requests[-1] if judged else None
    macros = {"strip": "strip", "picker": "picker", "findings": "verdicts, findings"}
    source = "".join(f'{{% from "builder/{file}.html" import {names} %}}' for file, names in macros.items())
    source += "{{ " + call + " }}"
    context = {"view": draw(requests[-1], result), "summary": result and summarize(result)}
    return engines["jinja2"].from_string(source).render(context)


def elements(html, tag=None, **wanted):
    """The attributes of each element that has the wanted ones. `...` accepts any value."""
    found = []

    class Reader(HTMLParser):
        def handle_starttag(self, name, attributes):
            given = {key.replace("-", "_"): value for key, value in attributes}
            if tag in (None, name) and all(
                key in given and value in (..., given[key]) for key, value in wanted.items()
            ):
                found.append(given)

    Reader().feed(html)
    return found
