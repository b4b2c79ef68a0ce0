"""A seeded day of many users' requests. Every text of a conversation holds its number, as in `c7`."""

import random
from copy import deepcopy

MARK = {"type": "ephemeral"}
PROMPT = "Answer from the handbook, and say so when it is silent. " * 60
TOOLS = [{"name": name, "input_schema": {"type": "object"}} for name in ("find", "refund")]
CALL = {"type": "tool_use", "id": "toolu_hours", "name": "find", "input": {}}
OPENINGS = {
    "none": [],
    "scripted": [{"role": "user", "content": "We open at nine."}, {"role": "assistant", "content": "Noted."}],
    "scripted call": [
        {"role": "user", "content": "Look up our hours."},
        {"role": "assistant", "content": [CALL]},
        {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "toolu_hours", "content": "Nine."}]},
        {"role": "assistant", "content": "Noted."},
    ],
}
FAULTS = {
    "clock": lambda body, turn: body["system"][0].update(text=f"Minute {turn}. {PROMPT}"),
    "tool order": lambda body, turn: turn >= 3 and body["tools"].reverse(),
    "edited message": lambda body, turn: turn >= 3 and body["messages"][-2 * turn + 1].update(content="Edited."),
    "misplaced": lambda body, turn: turn == 4 and body["messages"].insert(-1, {"role": "system", "content": "Hurry."}),
    "window": lambda body, turn: turn >= 4 and body["messages"].__delitem__(slice(0, 4)),
}


def conversation(number, *, ids="", opening="none", greeting="", own_prompt=False, thinks=True, fault="", extras=False):
    """`extras` adds retries, regenerated turns and side requests."""
    rng, name = random.Random(number), f"c{number}"
    messages = [*OPENINGS[opening], {"role": "user", "content": greeting or f"Order {name}."}]
    prompt = f"You serve {name}. {PROMPT}" if own_prompt else PROMPT
    fields = {"model": "claude-opus-5-6", "max_tokens": 512, "cache_control": MARK}
    fields |= {"metadata": {"user_id": name}} if "user" in ids else {}

    def line(body):
        return {"body": deepcopy(fields | body)} | ({"conversation_id": name} if "conversation" in ids else {})

    def exchange(tag):
        thinking = [{"type": "thinking", "thinking": "", "signature": f"{name}-{tag}"}] * thinks
        return [
            {"role": "assistant", "content": [*thinking, {"type": "text", "text": f"Reply {tag} to {name}."}]},
            {"role": "user", "content": rng.choice(["Go on.", f"Question {tag} of {name}."])},
        ]

    for turn in range(6):
        body = {"tools": TOOLS, "system": [{"type": "text", "text": prompt}], "messages": messages}
        sent = line(body)
        if fault:
            FAULTS[fault](sent["body"], turn)
        yield sent
        extra = rng.choice(["", "", "retry", "regenerate", "title", "aside"]) if extras and turn else ""
        if extra == "regenerate":
            yield line(body | {"messages": messages + exchange(f"{turn}x")})
        if extra in ("retry", "regenerate"):
            yield deepcopy(sent)
        if extra == "title":
            yield line({"system": PROMPT[::-1], "messages": [{"role": "user", "content": f"Title {name}, {turn}."}]})
        messages = messages + exchange(turn)
        if extra == "aside":
            yield line(body | {"messages": [*messages[:-1], {"role": "user", "content": f"Sum up {name}."}]})


def interleaved(rng, conversations):
    """Each request, with the place of its conversation among those given."""
    waiting = [list(each) for each in conversations]
    order = [place for place, requests in enumerate(waiting) for _ in requests]
    rng.shuffle(order)
    return [(place, waiting[place].pop(0)) for place in order]


def faulty_day(count):
    """Conversations with ids, of which the first five have one fault each."""
    faults = dict(enumerate(FAULTS))
    talks = [conversation(number, ids="conversation", fault=faults.get(number, "")) for number in range(count)]
    return [request for _, request in interleaved(random.Random(1), talks)]
