"""What the API would answer to one call: an error in its own shape and words, or a simulated reply."""

from collections.abc import Container, Sequence
from typing import NamedTuple

from tutorial.rules import Finding
from tutorial.rules.catalogue import rule
from tutorial.rules.causes import MISMATCH
from tutorial.rules.target import continues_a_thread
from tutorial.rules.values import JsonObject, dig
from tutorial.simulate.diagnostics import diagnose
from tutorial.simulate.recall import FindCompaction, Recalled, recall
from tutorial.simulate.reply import reply_to

_ERROR_TYPES = {
    404: "not_found_error",
    413: "request_too_large",
    429: "rate_limit_error",
}
_MOST_NOTES = 5
# Fields that the SDKs' types require of a reply's blocks, and that say nothing when they are sent back.
_DEFAULTS: dict[str, JsonObject] = {
    "text": {"citations": []},  # not null, which the Vercel AI SDK refuses
    "tool_use": {"caller": {"type": "direct"}},
    "compaction": {"encrypted_content": None},
}


class Answer(NamedTuple):
    status: int
    body: JsonObject
    rules: list[str]  # the ids of all that was found, the cause of a refusal first
    written: list[bytes]  # the names of the cache entries that the call leaves, and of its diagnostics


def error_body(status: int, message: str, code: object = None, **details: object) -> JsonObject:
    error: JsonObject = {"type": _ERROR_TYPES.get(status, "invalid_request_error"), "message": message}
    return {"type": "error", "error": error | {"details": {"error_code": code, **details}} if code else error}


def answer(
    envelope: JsonObject,
    platform: str,
    cached: Container[bytes],
    find_compaction: FindCompaction,
    thread: Sequence[JsonObject] = (),
) -> Answer:
    """`cached` holds what earlier answers have `written`, and `thread` the calls that this one continues."""
    recalled = recall(envelope, platform, cached, find_compaction, thread)
    findings = _findings(recalled)
    if refusal := _refusal(findings):
        return refusal
    if continues_a_thread(recalled.checked.request) and not thread:
        lost = rule("thread-not-found")
        return Answer(404, error_body(404, str(lost.api_error), lost.error_code), [lost.id], [])
    doubts = [each for each in findings if each.outcome == "uncertain" or each.rule == "model-retired"][:_MOST_NOTES]
    notes = [
        f"the real API may refuse this. {each.path}: {rule(each.rule).title('en')} ({each.rule})" for each in doubts
    ]
    notes += [
        f"the signature of {block.path} was not made here and cannot be checked here."
        for block in recalled.unverified[:1]
    ]
    reply = reply_to(recalled.checked, notes=notes, prefixes=recalled.prefixes)
    reply["content"] = [block | _DEFAULTS.get(block["type"], {}) for block in reply["content"]]
    reply["diagnostics"], names = diagnose(recalled.checked, reply["id"], cached)
    return Answer(200, reply, _rules(findings), recalled.written + names)


def token_count(envelope: JsonObject, platform: str, find_compaction: FindCompaction) -> Answer:
    if envelope["body"].get("thread") is not None:
        return Answer(400, error_body(400, "thread: A token count takes the whole conversation instead."), [], [])
    # A count has no `max_tokens`, so it gets the least that its thinking budget allows.
    budget = dig(envelope["body"], "thinking", "budget_tokens")
    body = {"max_tokens": budget + 1 if type(budget) is int else 1} | envelope["body"]
    recalled = recall(envelope | {"body": body}, platform, (), find_compaction)
    checked = recalled.checked
    findings = [each for each in _findings(recalled) if each.rule != "prompt-too-long"]  # a count is how one finds out
    count = checked.report.cache.total_tokens
    whole = count + sum(each.tokens for each in checked.cache_use.clearings if each.edit)
    edited = None if body.get("context_management") is None else {"original_input_tokens": whole}
    return _refusal(findings) or Answer(200, {"input_tokens": count, "context_management": edited}, [], [])


def _findings(recalled: Recalled) -> list[Finding]:
    """The API looks at a request's shape, then at its signatures, then at what they are bound to."""
    checked = recalled.checked
    report = checked.report._replace(findings=[*checked.report.findings, *recalled.damage])
    found = checked._replace(report=report).report_as_sent.findings
    # It reports a misplaced system message rather than the tool call that this leaves without its result.
    is_misplaced = any(_refuses(each) and rule(each.rule).family == "placement" for each in found)
    deferred = "pairing" if is_misplaced else None
    return sorted(found, key=lambda each: (not _refuses(each), _is_mismatch(each), rule(each.rule).family == deferred))


def _refusal(findings: list[Finding]) -> Answer | None:
    if not findings or not _refuses(first := findings[0]):
        return None
    message = first.api_error or f"{first.path}: {first.problem()}"
    code = first.params.get("error_code", first.error_code)
    details = {"unsupported": [first.params["unsupported"]]} if "unsupported" in first.params else {}
    return Answer(400, error_body(400, message, code, **details), _rules(findings), [])


def _rules(findings: list[Finding]) -> list[str]:
    return list(dict.fromkeys(finding.rule for finding in findings))


def _is_mismatch(finding: Finding) -> bool:
    return finding.rule == MISMATCH


def _refuses(finding: Finding) -> bool:
    """Where only the age of the account decides, answer as for a new one."""
    return finding.outcome == "rejected" or (_is_mismatch(finding) and finding.params["sequel"] == "maybe")
