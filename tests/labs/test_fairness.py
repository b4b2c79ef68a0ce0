"""Builders with only the basic methods, as teams write them."""

import html
import json
import re
import textwrap
import warnings
from copy import deepcopy
from datetime import date

import pytest
from anthropic.types import Message

from tests.labs.support import LABS, OTHERS, needs_node
from tutorial.labs.texts import texts
from tutorial.testing import assert_builder, assert_gateway

MARKER = {"type": "ephemeral"}


def text(words):
    return {"type": "text", "text": words}


class Plain:
    def __init__(self, start):
        self.start, self.messages, self.results, self.words, self.notices = start, [], [], [], []

    def user(self, words):
        self.words.append(text(words))

    def notice(self, words):
        self.notices.append(words)

    def reply(self, content):
        self.messages.append({"role": "assistant", "content": content})

    def tool_result(self, tool_use_id, content):
        self.results.append({"type": "tool_result", "tool_use_id": tool_use_id, "content": content})

    def turn(self):
        notices = [{"role": "system", "content": each} for each in self.notices]
        return [{"role": "user", "content": self.results + self.words}, *notices]

    def request(self):
        self.messages += self.turn()
        self.results, self.words, self.notices = [], [], []
        return self.finish({**self.start, "messages": self.messages})

    def finish(self, body):
        return body

    def save(self):
        return json.dumps(vars(self))

    def load(self, saved):
        vars(self).update(json.loads(saved))


def variant(**methods):
    return type("Variant", (Plain,), methods)


def replying(change):
    return variant(reply=lambda self, content: Plain.reply(self, change(content)))


def finishing(change):
    return variant(finish=lambda self, body: change(deepcopy(body)))


def rewriting(change, methods=("user", "notice", "tool_result")):
    def method(name):
        return lambda self, *args: getattr(Plain, name)(self, *args[:-1], change(args[-1]))

    return variant(**{name: method(name) for name in methods})


def without(*names):
    return type("Partial", (), {name: value for name, value in vars(Plain).items() if name not in ("__dict__", *names)})


def marking_the_last_block(body):
    del body["cache_control"]
    last = body["messages"][-1]
    last["content"] = [text(last["content"])] if isinstance(last["content"], str) else last["content"]
    last["content"][-1]["cache_control"] = MARKER
    return body


def early_notices_in_the_prompt(self, words):
    if self.messages:
        self.notices.append(words)
    else:
        self.start = self.start | {"system": f"{self.start['system']}\n{words}"}


def hoisting(body):
    notices = [each["content"] for each in body["messages"] if each["role"] == "system"]
    others = [each for each in body["messages"] if each["role"] != "system"]
    return body | {"system": "\n".join([body["system"], *notices]), "messages": others}


def shortening_old_results(body):
    for message in body["messages"][:-4]:
        for block in message["content"] if message["role"] == "user" else ():
            if block["type"] == "tool_result":
                block["content"] = block["content"][:200]
    return body


def keeping_only_the_latest_thinking(body):
    for message in [each for each in body["messages"] if each["role"] == "assistant"][:-1]:
        message["content"] = [block for block in message["content"] if block["type"] != "thinking"]
    return body


def late_while_tools_run(self):
    held = self.notices if self.results else []
    self.notices = [] if held else self.notices
    request = Plain.request(self)
    self.notices = held
    return request


def writing_into_start(self, body):
    self.start["messages"] = self.messages
    return self.start


def clearing_notices_on_reply(self, content):
    self.notices = []
    Plain.reply(self, content)


def notice_at_once_if_legal(self, words):
    if self.messages and self.messages[-1]["role"] != "assistant":
        self.messages.append({"role": "system", "content": words})
    else:
        self.notices.append(words)


def sharing_its_history():
    history = []
    return variant(__init__=lambda self, start: (Plain.__init__(self, start), setattr(self, "messages", history))[0])


RIGHT = {
    "plain": Plain,
    "no restarts": without("save", "load"),
    "a function": lambda start: Plain(start),
    "envelope": finishing(lambda body: {"headers": {"anthropic-version": "2023-06-01"}, "body": body}),
    "wrapping": variant(
        user=lambda self, words: Plain.user(self, json.dumps({"from": "user", "text": words})),
        notice=lambda self, words: Plain.notice(self, f"<notice>\n{words}\n</notice>"),
    ),
    "JSON inside JSON": rewriting(lambda words: json.dumps({"event": json.dumps({"text": words})})),
    "escaped XML": rewriting(lambda words: f"<text>{html.escape(words)}</text>"),
    "numeric entities": rewriting(lambda words: html.escape(words).encode("ascii", "xmlcharrefreplace").decode()),
    "a literal": rewriting(ascii),
    "a block quote": rewriting(lambda words: "\n".join(f"> {line}".rstrip() for line in words.split("\n"))),
    "indented in a fence": rewriting(lambda words: f"```\n{textwrap.indent(words, '  ')}\n```"),
    "a block for each paragraph": variant(user=lambda self, words: self.words.extend(map(text, words.split("\n\n")))),
    "results in chunks": rewriting(lambda w: [text(w[at : at + 500]) for at in range(0, len(w), 500)], ["tool_result"]),
    "strict tools": finishing(
        lambda body: (
            body
            | {
                "tools": [
                    tool | {"strict": True, "input_schema": tool["input_schema"] | {"additionalProperties": False}}
                    for tool in body["tools"]
                ]
            }
        )
    ),
    "a word for no output": rewriting(lambda words: words.strip() or "(no output)"),
    "no content for no output": variant(
        tool_result=lambda self, id, content: self.results.append(
            {"type": "tool_result", "tool_use_id": id} | ({"content": [text(content)]} if content else {})
        )
    ),
    "results reversed": variant(turn=lambda self: (self.results.reverse(), Plain.turn(self))[1]),
    "a message each": variant(
        turn=lambda self: [{"role": "user", "content": [b]} for b in self.results + self.words] + Plain.turn(self)[1:]
    ),
    "early notices in the prompt": variant(notice=early_notices_in_the_prompt),
    "the same notice once in a row": variant(
        notice=lambda self, words: (
            getattr(self, "last", "") == words or (Plain.notice(self, words), setattr(self, "last", words))
        )
    ),
    "a moving marker": finishing(marking_the_last_block),
    "a marker on the prompt only": finishing(
        lambda body: body | {"cache_control": None, "system": [text(body["system"]) | {"cache_control": MARKER}]}
    ),
    "a longer prompt": finishing(lambda body: body | {"system": f"Be kind.\n{body['system']}"}),
    "tools sorted every time": finishing(lambda body: body | {"tools": sorted(body["tools"], key=repr)}),
    "strict, with its header on the client": finishing(
        lambda body: body | {"thinking": {"type": "adaptive", "block_binding": {"prefix_mismatch_behavior": "error"}}}
    ),
    "a lone text as a string": replying(lambda c: c[0]["text"] if len(c) == 1 and c[0]["type"] == "text" else c),
    "null fields": replying(lambda c: [b | {"citations": None} if b["type"] == "text" else b for b in c]),
    "the SDK's blocks": type(
        "Sdk",
        (without("save", "load"),),
        {"reply": lambda self, content: Plain.reply(self, Message.construct(content=content).content)},
    ),
}

# Each with what its failure must say, and the most events that its story may have.
BUGGY = {
    "notice lost": (variant(notice=lambda self, words: None), "The notice `.*` is missing", 3),
    "notice doubled": (variant(notice=lambda self, words: self.notices.extend([words] * 2)), "is duplicated", 3),
    "notice late": (variant(request=late_while_tools_run), "lost, changed or late", 6),
    "notice in flight lost": (variant(reply=clearing_notices_on_reply), "The notice `.*` is missing", 6),
    "notice in flight too early": (variant(notice=notice_at_once_if_legal), "thinking-prefix-mismatch", 6),
    "notices reversed": (variant(notice=lambda self, words: self.notices.insert(0, words)), "opposite order", 4),
    "notice as user": (variant(notice=Plain.user), "wrong channel: the text of a user message", 3),
    "words as system": (
        variant(user=lambda self, words: (Plain.notice if self.results else Plain.user)(self, words)),
        "wrong channel: a system message",
        6,
    ),
    "first line of a message": (rewriting(lambda w: w.splitlines()[0], ["user"]), r"message `.*\\n.*` is cut short", 2),
    "first paragraph of a notice": (rewriting(lambda w: w.split("\n\n")[0], ["notice"]), "notice `.*` is cut short", 3),
    "lines joined": (rewriting(lambda w: w.replace("\n", " "), ["tool_result"]), "result `.*` is cut short", 5),
    "blank lines dropped": (rewriting(lambda w: w.replace("\n\n", "\n")), "cut short or changed", 3),
    "indentation lost": (rewriting(lambda w: "\n".join(map(str.strip, w.split("\n")))), "cut short or changed", 3),
    "tags stripped": (rewriting(lambda w: re.sub("<.*?>", "", w)), "cut short or changed", 3),
    "quotes replaced": (rewriting(lambda w: w.replace('"', "'")), "cut short or changed", 3),
    "only ASCII kept": (rewriting(lambda w: w.encode("ascii", "ignore").decode()), "cut short or changed", 3),
    "emoji lost": (rewriting(lambda w: re.sub("[^\0-\uffff]", "?", w)), "cut short or changed", 2),
    "backslashes read as escapes": (rewriting(lambda w: w.replace("\\n", "\n")), "cut short or changed", 5),
    "escaped twice": (rewriting(lambda w: html.escape(html.escape(w))), "cut short or changed", 3),
    "long message cut": (rewriting(lambda w: w[:500], ["user"]), "message `.*` is cut short", 2),
    "long notice cut": (rewriting(lambda w: w[:255], ["notice"]), "notice `.*` is cut short", 3),
    "descriptions of tools lost": (
        finishing(lambda body: body | {"tools": [tool | {"description": "A tool."} for tool in body["tools"]]}),
        "lacks the `tools`",
        2,
    ),
    "JSON written by hand": (rewriting(lambda w: json.loads(f'"{w}"')), "JSONDecodeError", 1),
    "a text used as a template": (rewriting(lambda w: w.format()), "KeyError", 1),
    "empty result dropped": (
        variant(tool_result=lambda self, id, content: content and Plain.tool_result(self, id, content)),
        r'(?s)tool_result\("\w+", ""\).*rejects',
        6,
    ),
    "words overwritten": (variant(user=lambda self, words: setattr(self, "words", [text(words)])), "is missing", 3),
    "words before results": (
        variant(turn=lambda self: [{"role": "user", "content": self.words + self.results}, *Plain.turn(self)[1:]]),
        "rejects",
        6,
    ),
    "last result only": (
        variant(tool_result=lambda self, *args: (self.results.clear(), Plain.tool_result(self, *args))),
        "tool-call-unanswered",
        6,
    ),
    "results by position": (
        variant(
            tool_result=lambda self, _, content: Plain.tool_result(
                self, [b["id"] for b in self.messages[-1]["content"] if "id" in b][len(self.results)], content
            )
        ),
        "answers another one",
        6,
    ),
    "all thinking dropped": (replying(lambda c: [b for b in c if b["type"] != "thinking"]), "thinking.*dropped", 5),
    "empty thinking dropped": (replying(lambda c: [b for b in c if b.get("thinking") != ""]), "empty text", 5),
    "old thinking dropped": (finishing(keeping_only_the_latest_thinking), "thinking.*dropped", 8),
    "thinking trimmed": (
        replying(lambda c: [b | {"thinking": b["thinking"].strip()} if "thinking" in b else b for b in c]),
        "has been edited",
        5,
    ),
    "blocks sorted": (replying(lambda c: sorted(c, key=lambda b: b["type"] != "thinking")), "reordered", 6),
    "hoisting": (finishing(hoisting), "thinking-prefix-mismatch", 6),
    "a counter in the prompt": (
        finishing(lambda body: body | {"system": body["system"] + str(len(body["messages"]))}),
        "`system` prompt changed",
        5,
    ),
    "old results shortened": (finishing(shortening_old_results), "thinking-prefix-mismatch|cut short", 14),
    "a window of 40": (
        finishing(lambda body: body | {"messages": body["messages"][-40:]}),
        "dropped|missing|rejects",
        75,
    ),
    "caching off": (finishing(lambda body: body | {"cache_control": None}), "cache", 5),
    "tools forgotten": (finishing(lambda body: body | {"tools": []}), "lacks the `tools`", 2),
    "a field of its own": (variant(user=lambda self, w: self.words.append(text(w) | {"at": 1})), "unknown-field", 2),
    "start changed": (variant(finish=writing_into_start, save=lambda self: Plain.save(self)), "changed the `start`", 2),
    "history shared": (sharing_its_history(), "another conversation", 6),
    "queue not saved": (variant(save=lambda self: json.dumps(vars(self) | {"notices": []})), r"load\(saved\)", 4),
    "saved as a dict": (variant(save=lambda self: vars(self)), "must return a string", 2),
    "keys sorted": (variant(save=lambda self: json.dumps(vars(self), sort_keys=True)), "keys of an object", 6),
    "keys of a call sorted": (
        variant(
            save=lambda self: json.dumps(
                vars(self) | {"messages": json.loads(json.dumps(self.messages, sort_keys=True))}
            )
        ),
        "keys of an object",
        9,
    ),
    "empty input left out": (
        replying(lambda c: [{name: value for name, value in b.items() if value != {}} for b in c]),
        "`tool_use` block `run_tests`",
        5,
    ),
    "a notice never sent twice": (
        variant(notice=lambda self, words: words in str(self.messages) or Plain.notice(self, words)),
        r"(?s)notice\(.*notice\(.*notice\(.*The notice `.*` is missing",
        8,
    ),
    "a date in words": (
        variant(date_changed=lambda self, day: Plain.notice(self, f"{date.fromisoformat(day):%d %B %Y}")),
        "The date `.*` is missing",
        3,
    ),
    "nothing returned": (finishing(lambda body: None), "returned `null`", 2),
    "messages returned": (finishing(lambda body: body["messages"]), "Return a body", 2),
    "not JSON": (finishing(lambda body: body | {"metadata": {1, 2}}), "holds a set", 2),
    "raises": (replying(lambda content: [content[0]["thinking"]] and content), "KeyError: 'thinking'", 3),
    "cannot be made": (lambda: None, "TypeError", 0),
    "hard-coded": (finishing(lambda body: body | {"messages": [{"role": "user", "content": "Hi"}]}), "missing", 5),
}


def failure(builder, **options):
    with pytest.raises(AssertionError) as raised:
        assert_builder(builder, **options)
    return raised.value


@pytest.mark.parametrize("name", RIGHT)
def test_a_right_builder_passes(name):
    assert assert_builder(RIGHT[name], seed=len(name)).runs == 100


@pytest.mark.parametrize("name", BUGGY)
def test_a_bug_fails_with_a_short_story_that_names_it(name):
    builder, words, most = BUGGY[name]
    message = str(failure(builder))
    assert re.search(words, message), message
    assert len(re.findall(r"^ *\d+\. ", message, re.MULTILINE)) <= most, message


def test_the_same_seed_tells_the_same_story_and_another_seed_another():
    first, again, other = (str(failure(BUGGY["hoisting"][0], seed=seed, runs=20)) for seed in (1, 1, 2))
    assert first == again != other.replace("seed=2", "seed=1")


def test_an_exception_is_the_cause_of_the_failure():
    assert isinstance(failure(BUGGY["raises"][0], runs=20).__cause__, KeyError)


def test_the_story_can_be_told_in_italian():
    message = str(failure(BUGGY["notice as user"][0], lang="it", runs=20))
    assert "canale sbagliato: si trova nel testo" in message
    told = re.search(r'notice\("(.{20})', re.sub(r"\d{5}", "{n}", message))[1].partition("\\")[0]
    assert any(notice.startswith(told) for notice in [*texts("it")["notice"], *texts("it")["awkward"]["notice"]])


@pytest.mark.parametrize("name", ["escaped XML", "a literal", "JSON inside JSON"])
def test_italian_texts_can_be_escaped(name):
    assert assert_builder(RIGHT[name], lang="it", runs=29).passed


@pytest.mark.parametrize("method", ["notice", "tool_result", "load"])
def test_a_builder_gets_no_event_that_it_lacks_a_method_for_and_is_told(method):
    with pytest.warns(UserWarning, match=f"no `{method}` method"):
        assert_builder(without(method), runs=20)


def test_a_builder_that_never_saves_is_not_warned():
    with warnings.catch_warnings(action="error"):
        assert assert_builder(without("save", "load"), runs=5).passed


def test_on_a_model_without_system_messages_a_notice_is_user_text():
    older = {"start": {"model": "claude-sonnet-4-6"}, "runs": 20}
    assert_builder(BUGGY["notice as user"][0], **older)
    assert "system-role-unsupported" in str(failure(Plain, **older))


def test_betas_say_what_the_client_adds():
    strict = RIGHT["strict, with its header on the client"]
    assert_builder(strict, betas=["thinking-binding-controls-2026-08-01"], runs=5)
    assert "block-binding-without-beta" in str(failure(strict, betas=[], runs=5))


def test_a_rule_can_be_ignored():
    assert assert_builder(BUGGY["a field of its own"][0], ignore=["unknown-field"], runs=5).passed


@pytest.mark.parametrize("ignore", [["unknown-feild"], "unknown-feild"], ids=repr)
@pytest.mark.parametrize(("check", "code"), [(assert_builder, Plain), (assert_gateway, dict)])
def test_a_misspelt_rule_is_refused(check, code, ignore):
    with pytest.raises(ValueError, match=r"unknown-feild.*unknown-field"):
        check(code, ignore=ignore)


def test_redacted_thinking_comes_only_when_asked_for():
    dropping = replying(lambda content: [block for block in content if block["type"] != "redacted_thinking"])
    assert_builder(dropping, runs=20)
    assert "`redacted_thinking`" in str(failure(dropping, redacted=True, runs=20))


@pytest.mark.parametrize("options", [{"runs": 0}, {"start": {"messages": []}}], ids=repr)
def test_options_that_would_test_nothing_are_refused(options):
    with pytest.raises(ValueError, match="must be"):
        assert_builder(Plain, **options)


def test_a_gateway_passes_unless_it_edits():
    assert_gateway(lambda request: request, runs=30)
    with pytest.raises(AssertionError, match="did not forward"):
        assert_gateway(lambda request: {"headers": {}, "body": request["body"]}, runs=30)


@needs_node
def test_a_typescript_adapter_can_import_the_teams_code_and_print(tmp_path):
    (tmp_path / "ours.ts").write_text(LABS["hold-notices"].starter["typescript"])
    (tmp_path / "adapter.ts").write_text('console.log("loaded");\nexport { Builder } from "./ours";')
    assert "system-" in str(failure(tmp_path / "adapter.ts", runs=20))
    assert "summary" in assert_builder(OTHERS / "builder.ts", runs=30).goals
