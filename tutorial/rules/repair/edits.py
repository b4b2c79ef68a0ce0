"""Turn edits of what was already sent into the append that says the same."""

from collections.abc import Iterator

from tutorial.rules.blocks import ATTRIBUTION
from tutorial.rules.paths import prompt_order
from tutorial.rules.repair import history, toolset
from tutorial.rules.repair.amendments import amendments, paragraphs
from tutorial.rules.repair.proposal import Case, Proposal, as_blocks, remarked, text_block
from tutorial.rules.repair.results import Note
from tutorial.rules.replay import CheckedRequest
from tutorial.rules.request import Request
from tutorial.rules.target import lacking_features
from tutorial.rules.values import Json, as_list, as_object, dig, plain


def append_instead(case: Case) -> Iterator[Proposal | Note]:
    """All edits are undone together, because any one of them keeps the thinking after it invalid."""
    old, new = case.answered, case.checked
    if old is None or not new.request.messages or new.request.fragment != old.request.fragment:
        return
    proposal = Proposal(new.request)
    update: list[Json] = []  # the content of the system message to append
    reasons = [_restore_history(proposal, old, new), _restore_system(proposal, old, new)]
    update += _new_instructions(proposal, new.request)
    reasons.append(_restore_tools(proposal, old, new, update))
    if update:
        is_text = len(update) == 1 and update[0]["type"] == "text"
        proposal.messages.append({"role": "system", "content": update[0]["text"] if is_text else update})
    _restore_effort(proposal, old.request, new.request)
    yield from filter(None, reasons)
    model = new.request.model
    if len(proposal.messages) > len(new.request.messages) and model and model.system_messages != "yes":
        yield Note("no-system-messages", {"model": model.name})
    elif proposal.notes:
        yield proposal


def keep_edit(case: Case) -> Iterator[Proposal | Note]:
    """The repairer removes the thinking that a proposal leaves invalid; this proposal changes nothing else."""
    yield Proposal(case.request).note("edit-kept")


def remove_stale_thinking(proposal: Proposal, checked: CheckedRequest) -> None:
    """Blocks of unknown origin go too when they follow the edit: they are as stale, and may repeat removed text."""
    thinking = checked.thinking
    mismatch = thinking.invalid[0].mismatch
    is_edit = mismatch.kind in ("system", "tools", "history")
    start = prompt_order(mismatch.change.path) if is_edit else thinking.invalid[0].block.message
    paths = [
        block.path
        for block in thinking.blocks
        if block.state == "invalid" or (block.state != "valid" and prompt_order(block.path) >= start)
    ]
    proposal.remove(paths)
    proposal.note("thinking-removed", count=len(paths), path=paths[0])


def _restore_history(proposal: Proposal, old: CheckedRequest, new: CheckedRequest) -> Note | None:
    restored = history.restore(old, new)
    if isinstance(restored, Note):
        return restored
    if not restored.edited:
        return None
    users = [index for index, message in enumerate(restored.messages) if dig(message, "role") == "user"]
    if restored.corrections and not users:
        return Note("no-user-turn-yet")
    end = len(restored.messages)
    while end and dig(restored.messages[end - 1], "role") == "system":  # these are newer, and keep the last word
        end -= 1
    proposal.messages[:] = restored.messages[:end] + restored.late + restored.messages[end:]
    proposal.note("history-restored", path=restored.edited[0])
    if restored.corrections:
        proposal.blocks(users[-1]).extend(map(text_block, restored.corrections))
        proposal.note("corrections-appended")
    if restored.discarded:
        proposal.note("edit-discarded", path=restored.discarded[0])
    if restored.late:
        proposal.note("system-moved-to-end")
    return None


def _restore_system(proposal: Proposal, old: CheckedRequest, new: CheckedRequest) -> Note | None:
    before, after = ([fingerprint.exact for fingerprint, _ in checked.prompt.head.system] for checked in (old, new))
    if before == after:
        return None
    was, now = old.request.get("system"), new.request.get("system")
    if any(block.type != "text" for block in new.request.system):
        return Note("no-safe-repair")
    if not was:
        proposal.body.pop("system", None)
    elif any(block.marker for block in (*old.request.system, *new.request.system)):
        proposal.body["system"] = remarked(plain(as_blocks(was)), as_blocks(now))
    else:
        proposal.body["system"] = plain(was)
    proposal.note("system-restored")
    return None


def _new_instructions(proposal: Proposal, new: Request) -> list[Json]:
    """How the request's instructions differ from the proposal's."""
    prompt, messages = _instructions(proposal.body.get("system"), proposal.messages)
    new_prompt, new_messages = _instructions(new.get("system"), new.get("messages"))
    # A system message says the same wherever it stands, even hoisted into the prompt.
    old, wanted = prompt + messages, new_prompt + new_messages
    moved = {*messages, *new_messages}.intersection(old, wanted)
    old, wanted = ([each for each in text if each not in moved] for text in (old, wanted))
    statements = amendments(old, wanted, "your instructions")
    if not statements:
        return []
    proposal.note("instructions-appended")
    return [text_block("\n\n".join(statements))]


def _instructions(system: Json, messages: Json) -> tuple[list[str], list[str]]:
    """The paragraphs of the prompt, and those of the system messages that last."""
    lasting = [
        message.get("content")
        for message in map(as_object, as_list(messages))
        if message.get("role") == "system" and message.get("clear_at") != "next_user_message"
    ]
    return _paragraphs_of(system), [paragraph for content in lasting for paragraph in _paragraphs_of(content)]


def _paragraphs_of(content: Json) -> list[str]:
    texts = (dig(block, "text") for block in as_blocks(content))
    return paragraphs(text for text in texts if isinstance(text, str) and not text.startswith(ATTRIBUTION))


def _restore_tools(proposal: Proposal, old: CheckedRequest, new: CheckedRequest, update: list[Json]) -> Note | None:
    if [fingerprint.exact for fingerprint, _ in old.prompt.head.tools] == [
        fingerprint.exact for fingerprint, _ in new.prompt.head.tools
    ]:
        return None
    restored = toolset.restore(old, new)
    if isinstance(restored, Note):
        return restored
    if not restored.changes and restored.tools == new.request.get("tools"):
        return None
    proposal.body["tools"] = restored.tools
    if not restored.tools:
        del proposal.body["tools"]
    proposal.note("tools-restored")
    if restored.changes:
        update += restored.changes
        proposal.note("tool-changes-appended")
        definitions = [dig(change, "tool", "definition") for change in restored.changes]
        proposal.need("inline-tools" if any(definitions) else "tool-changes")
        if any(dig(definition, "type") == "mcp_toolset" for definition in definitions):
            proposal.need("inline-mcp")
    return None


def _restore_effort(proposal: Proposal, old: Request, new: Request) -> None:
    was, now = old.get("output_config", "effort"), new.get("output_config", "effort")
    if now is None or was == now or "effort-messages" in lacking_features(new):
        return
    proposal.body["output_config"]["effort"] = was
    if was is None:
        proposal.remove(["output_config.effort" if len(proposal.body["output_config"]) > 1 else "output_config"])
    proposal.messages.append({"role": "system", "content": [], "output_config": {"effort": now}})
    proposal.note("effort-appended")
    proposal.need("effort-messages")
