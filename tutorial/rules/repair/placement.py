"""Move system messages to where the API takes them."""

from bisect import bisect_left
from collections.abc import Iterator

from tutorial.rules.history import Message, Turn
from tutorial.rules.repair.proposal import Case, Proposal, as_blocks
from tutorial.rules.repair.results import Note
from tutorial.rules.request import Request


def move(case: Case) -> Iterator[Proposal | Note]:
    request = case.request
    groups = case.turns
    if groups[0].number == 0 and all(map(_is_plain_text, groups[0].messages)):
        yield _hoisted(request, groups[0].messages)
    slots = _slots(request)
    movable = [group for group in groups if slots and slots[-1] >= group.end]
    if not movable:
        yield Note("no-user-turn-yet")
        return
    next_slots = [slots[bisect_left(slots, group.end)] for group in movable]
    yield _moved(request, movable, next_slots).note("system-moved")
    if next_slots[0] != slots[-1]:  # earlier places may lie in what was already sent
        yield _moved(request, movable, [slots[-1]] * len(movable)).note("system-moved-to-end")


def hoist(case: Case) -> Iterator[Proposal | Note]:
    """For a model that takes no system messages."""
    messages = [message for group in case.turns for message in group.messages if _is_plain_text(message)]
    if messages:
        yield _hoisted(case.request, messages)


def merge(case: Case) -> Iterator[Proposal | Note]:
    proposal = Proposal(case.request)
    groups = [group for group in case.turns if all(each.raw.keys() == {"role", "content"} for each in group.messages)]
    for group in groups:
        for message in group.messages[1:]:
            proposal.blocks(group.start).extend(proposal.blocks(message.index))
    proposal.remove(message.path for group in groups for message in group.messages[1:])
    yield proposal.note("system-merged")


def _slots(request: Request) -> list[int]:
    """The indexes at which a system message follows a user turn and precedes an assistant turn or the end."""
    slots = []
    role = None
    for turn in request.turns:
        if turn.role == "assistant" and role == "user":
            slots.append(turn.start)
        role = role if turn.role == "system" else turn.role
    return [*slots, len(request.messages)] if role == "user" else slots


def _moved(request: Request, groups: list[Turn], slots: list[int]) -> Proposal:
    proposal = Proposal(request)
    places = {
        message.index: slot - 0.5 for group, slot in zip(groups, slots, strict=True) for message in group.messages
    }
    order = sorted(range(len(proposal.messages)), key=lambda index: (places.get(index, index), index))
    proposal.messages[:] = [proposal.messages[index] for index in order]
    return proposal


def _is_plain_text(message: Message) -> bool:
    return message.types == {"text"} and message.raw.keys() == {"role", "content"}


def _hoisted(request: Request, messages: list[Message]) -> Proposal:
    proposal = Proposal(request)
    contents = [proposal.body.get("system"), *(proposal.messages[message.index]["content"] for message in messages)]
    proposal.body["system"] = [block for content in contents for block in as_blocks(content)]
    proposal.remove(message.path for message in messages)
    return proposal.note("system-hoisted")
