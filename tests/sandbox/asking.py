"""Conversations, and the sandbox's questions as its page asks them."""

import json

from django.core.files.uploadedfile import SimpleUploadedFile

from tests.builder.conversations import AGENT, LOOP
from tests.notation import conversation
from tutorial.builder.draft import Draft

PROMPT = " Answer from the handbook." * 200
SPLIT_CALL = [*LOOP[:2], "system: Be brief.", LOOP[2]]


def edited_prompt():
    """The date in the prompt changes between two requests."""
    then = [{"system": f"Today is Wednesday.{PROMPT}", "messages": LOOP}]
    return conversation(**AGENT | {"system": f"Today is Tuesday.{PROMPT}"}, messages=LOOP[:1], then=then)


def agent_loop(count, edited_from=None):
    """An append-only loop of `count` requests, unless its prompt changes at a request, counted from 1."""
    turns = [LOOP[0]]
    for turn in range(1, count):
        turns += [
            f"assistant: <thinking t{turn}> | <call get_order toolu_{turn}>",
            f"user: <result toolu_{turn}> Result {turn}",
        ]
    whole = conversation(**AGENT, messages=turns)[0]
    requests = []
    for number in range(1, count + 1):
        body = whole["body"] | {"messages": whole["body"]["messages"][: 2 * number - 1]}
        if edited_from and number >= edited_from:
            body["system"] += "Today is Wednesday."
        requests.append(whole | {"body": body})
    return requests


def as_log(requests):
    return "\n".join(map(json.dumps, requests))


def ask(client, question, requests, **fields):
    form = {"draft": Draft.of(requests).pack(), **fields}
    return client.post(f"/en/sandbox/{question}/", form, headers={"HX-Request": "true"})


def paste(client, text, language="en"):
    return client.post(f"/{language}/sandbox/read/", {"text": SimpleUploadedFile("blob", text.encode())})


def drop(client, files):
    return client.post("/en/sandbox/read/", {"file": [SimpleUploadedFile(*file) for file in files.items()]})
