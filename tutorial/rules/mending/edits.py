"""Turn edits of what was already sent into the append that says the same."""

from collections.abc import Iterator

from tutorial.rules.change import message_number
from tutorial.rules.mending import history, toolset
from tutorial.rules.mending.amendments import amendments, paragraphs
from tutorial.rules.mending.draft import Case, Draft, as_blocks, remarked, text_block
from tutorial.rules.mending.repair import Note
from tutorial.rules.replay import Trial
from tutorial.rules.request import ATTRIBUTION, Request
from tutorial.rules.values import Json, as_list, as_object, dig, plain


def append_instead(case: Case) -> Iterator[Draft | Note]:
    """All edits are undone together, because any one of them keeps the thinking after it invalid."""
    old, new = case.answered, case.trial
    if old is None or not new.request.messages or new.request.fragment != old.request.fragment:
        return
    draft = Draft(new.request)
    update: list[Json] = []  # the content of the system message to append
    reasons = [_restore_history(draft, old, new), _restore_system(draft, old, new)]
    update += _new_instructions(draft, new.request)
    reasons.append(_restore_tools(draft, old, new, update))
    if update:
        is_text = len(update) == 1 and update[0]["type"] == "text"
        draft.messages.append({"role": "system", "content": update[0]["text"] if is_text else update})
    _restore_effort(draft, old.request, new.request)
    yield from filter(None, reasons)
    model = new.request.model
    if len(draft.messages) > len(new.request.messages) and model and model.system_messages != "yes":
        yield Note("no-system-messages", {"model": model.name})
    elif draft.notes:
        yield draft


def keep_edit(case: Case) -> Iterator[Draft | Note]:
    """The workbench removes the thinking that a draft leaves invalid; this draft changes nothing else."""
    yield Draft(case.request).note("edit-kept")


def remove_stale_thinking(draft: Draft, trial: Trial) -> None:
    """Blocks of unknown origin go too when they follow the edit: they are as stale, and may repeat removed text."""
    checked = trial.thinking
    mismatch = checked.invalid[0].mismatch
    is_edit = mismatch.kind in ("system", "tools", "history")
    start = message_number(mismatch.change.path) if is_edit else checked.invalid[0].block.message
    paths = [
        block.path
        for block in checked.blocks
        if block.state == "invalid" or (block.state != "valid" and message_number(block.path) >= start)
    ]
    draft.remove(paths)
    draft.note("thinking-removed", count=len(paths), path=paths[0])


def _restore_history(draft: Draft, old: Trial, new: Trial) -> Note | None:
    restored = history.restore(old, new)
    if isinstance(restored, Note):
        return restored
    if not restored.edited:
        return None
    users = [index for index, message in enumerate(restored.messages) if dig(message, "role") == "user"]
    if restored.corrections and not users:
        return Note("no-user-turn-yet")
    draft.messages[:] = restored.messages + restored.late
    draft.note("history-restored", path=restored.edited[0])
    if restored.corrections:
        draft.blocks(users[-1]).extend(map(text_block, restored.corrections))
        draft.note("corrections-appended")
    if restored.discarded:
        draft.note("edit-discarded", path=restored.discarded[0])
    if restored.late:
        draft.note("system-moved-to-end")
    return None


def _restore_system(draft: Draft, old: Trial, new: Trial) -> Note | None:
    before, after = ([piece.exact for piece, _ in trial.prompt.head.system] for trial in (old, new))
    if before == after:
        return None
    was, now = old.request.get("system"), new.request.get("system")
    if any(block.type != "text" for block in new.request.system):
        return Note("no-safe-repair")
    if not was:
        draft.body.pop("system", None)
    elif any(block.marker for block in (*old.request.system, *new.request.system)):
        draft.body["system"] = remarked(plain(as_blocks(was)), as_blocks(now))
    else:
        draft.body["system"] = plain(was)
    draft.note("system-restored")
    return None


def _new_instructions(draft: Draft, new: Request) -> list[Json]:
    """How the request's instructions differ from the draft's."""
    prompt, messages = _instructions(draft.body.get("system"), draft.messages)
    new_prompt, new_messages = _instructions(new.get("system"), new.get("messages"))
    # A system message says the same wherever it stands, even hoisted into the prompt.
    old, wanted = prompt + messages, new_prompt + new_messages
    moved = {*messages, *new_messages}.intersection(old, wanted)
    old, wanted = ([each for each in text if each not in moved] for text in (old, wanted))
    statements = amendments(old, wanted, "your instructions")
    if not statements:
        return []
    draft.note("instructions-appended")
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


def _restore_tools(draft: Draft, old: Trial, new: Trial, update: list[Json]) -> Note | None:
    if [piece.exact for piece, _ in old.prompt.head.tools] == [piece.exact for piece, _ in new.prompt.head.tools]:
        return None
    restored = toolset.restore(old, new)
    if isinstance(restored, Note):
        return restored
    if not restored.changes and restored.tools == new.request.get("tools"):
        return None
    draft.body["tools"] = restored.tools
    if not restored.tools:
        del draft.body["tools"]
    draft.note("tools-restored")
    if restored.changes:
        update += restored.changes
        draft.note("tool-changes-appended")
        definitions = [dig(change, "tool", "definition") for change in restored.changes]
        draft.need("inline-tools" if any(definitions) else "tool-changes")
        if any(dig(definition, "type") == "mcp_toolset" for definition in definitions):
            draft.need("inline-mcp")
    return None


def _restore_effort(draft: Draft, old: Request, new: Request) -> None:
    was, now = old.get("output_config", "effort"), new.get("output_config", "effort")
    if now is None or was == now or (new.model and not new.model.effort_messages):
        return
    draft.body["output_config"]["effort"] = was
    if was is None:
        draft.remove(["output_config.effort" if len(draft.body["output_config"]) > 1 else "output_config"])
    draft.messages.append({"role": "system", "content": [], "output_config": {"effort": now}})
    draft.note("effort-appended")
    draft.need("effort-messages")
