"""Makes up a sound conversation that suits a variation, then applies the variation to its last request."""

from collections import defaultdict
from dataclasses import replace
from functools import cache
from itertools import pairwise
from random import Random
from string import Template

import msgspec

from tutorial.course.conversations import Phrasebook
from tutorial.course.drills.variations import Variation, read
from tutorial.course.notation import Library
from tutorial.course.scenario import Scenario
from tutorial.course.script import Scripts
from tutorial.rules import facts

# The kinds of exchange, in order. The last one is still waiting for Claude.
SHAPES = (
    ("loop", "chat"),
    ("chat", "chat", "chat"),
    ("loop", "chat", "chat"),
    ("chat", "loop", "chat"),
    ("chat", "loop"),
    ("loop", "loop"),
)
DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday")
PROMPT_TOKENS = 512  # the house rules are at least this long


class Story(msgspec.Struct):
    role: str
    tools: list[str]
    spare_tool: str
    notes: list[str]
    thoughts: list[str]
    chats: list[tuple[str, str]]
    loops: list[tuple[str, str, str, str]]


class Stories(msgspec.Struct):
    house_rules: str
    story: list[Story]


@cache
def _stories() -> Stories:
    return msgspec.toml.decode(read("stories.toml"), type=Stories)


@cache
def _phrasebook() -> Phrasebook:
    """A variation joins lines together, so each is looked up wherever it stands."""
    tables = msgspec.toml.decode(read("translations.toml"), type=dict[str, dict[str, str]])
    book = Library({"RULES": _stories().house_rules}, {}, tables).phrasebook()
    lines = {line for known in book.phrases.values() for line in known}
    return replace(book, fragments=tuple(sorted(lines, key=len, reverse=True)))


def invent(variation: Variation, random: Random, *, cached: bool) -> tuple[Scenario, str]:
    """The conversation, and the row where the fault was planted. `cached` asks for caching wherever it can work."""
    story = random.choice(_stories().story)
    note, other_note, last_note = random.sample(story.notes, 3)
    model, other_model = random.sample(_models(variation), 2)
    today, tomorrow = random.choice(list(pairwise(DAYS)))
    tools = random.sample(story.tools, len(story.tools))
    older = "older-model" in variation.needs
    # Sound system messages turn up anywhere, so that seeing one gives nothing away.
    old_note = variation.old_note or (other_note if not older and random.random() < 0.4 else "")
    turns, places = _turns(story, variation, random, old_note)
    names = {
        **places,
        "role": story.role,
        "note": note,
        "other_note": other_note,
        "other_model": other_model,
        "today": today,
        "tomorrow": tomorrow,
        "tool": tools[0],
        "tools": " ".join(tools),
        "tools_reversed": " ".join(reversed(tools)),
        "spare_tool": story.spare_tool,
    }
    lines = [f"model {model}", f"tools {names['tools']}", f"prompt: {story.role}\\n\\n$$RULES"]
    if not older and (cached or "cache" in variation.needs or random.random() < 0.6):
        lines.append("cache")
    lines += [*variation.setup, *turns, *variation.script]
    if not any(line.startswith("system:") for line in variation.script) and random.random() < 0.4:
        lines.append(f"system: {last_note}")
    scripts = Scripts({}, Library({"RULES": _stories().house_rules}, {}))
    scenario = scripts.run(Template("\n".join(lines)).substitute(names))
    return replace(scenario, phrasebook=_phrasebook()), Template(variation.at).substitute(names)


def _models(variation: Variation) -> list[str]:
    models = facts.models().values()
    if "older-model" in variation.needs:
        return [model.id for model in models if model.system_messages == "no"]
    return [
        model.id
        for model in models
        if model.system_messages == "yes" and model.effort_messages and model.min_cache_tokens <= PROMPT_TOKENS
        if model.prefix_check != "none"
    ]


def _suits(shape: tuple[str, ...], variation: Variation) -> bool:
    replies = len(shape) - 1 + shape.count("loop")
    offers = {shape[-1]: True, "long": replies >= 3, "old-result": "loop" in shape[:-1]}
    return all(offers.get(need, False) for need in variation.needs & {"chat", "loop", "long", "old-result"})


def _turns(story: Story, variation: Variation, random: Random, old_note: str) -> tuple[list[str], dict[str, object]]:
    """A script line for each message, and the positions and words that a variation may refer to."""
    chats, loops = (random.sample(story.chats, len(story.chats)), random.sample(story.loops, len(story.loops)))
    thinks = "thinking" in variation.needs or (
        not variation.needs & {"no-thinking", "older-model"} and random.random() < 0.6
    )
    messages: list[tuple[str, str]] = []  # what each is, and its blocks
    result = ""
    for kind in random.choice([shape for shape in SHAPES if _suits(shape, variation)]):
        if kind == "chat":
            question, answer = chats.pop()
            messages += [("question", question), ("answer", answer)]
        else:
            question, tool, result, answer = loops.pop()
            messages += [("question", question), ("call", f"<call {tool}>"), ("result", f"<result> {result}")]
            messages.append(("answer", answer))
    messages.pop()
    if "secret" in variation.needs:
        messages[0] = ("question", f"pw=hunter2 {messages[0][1]}")
    if old_note:
        # After a user message, but not the last one sent: a variation may need a cached turn to follow it.
        messages.insert(random.randrange(1, max(len(messages) - 2, 2), 2), ("note", old_note))
    lines, at = [], defaultdict(list)
    for place, (what, blocks) in enumerate(messages):
        at[what].append(place)
        if what in ("answer", "call"):
            at["reply"].append(place)
            thought = f"<thinking> {random.choice(story.thoughts)} | " if thinks else ""
            lines.append(f"reply: {thought}{blocks}")
        else:
            lines.append(f"{'system' if what == 'note' else 'user'}: {blocks}")
    last = len(messages) - 1
    old_user = random.choice([place for place in at["question"] if place < last])
    return lines, {
        "question": chats.pop()[0],
        "result": result,
        "old_question": messages[old_user][1],
        "old_user": old_user,
        "first_reply": at["reply"][0],
        "middle_reply": at["reply"][1],
        "first_answer": at["answer"][0],
        "last": last,
        "end": last + 1,
        **{f"old_{what}": at[what][0] for what in ("note", "result") if at[what]},
    }
