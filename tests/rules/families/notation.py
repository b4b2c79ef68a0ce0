"""Builds requests in the short notation and says which rules they break."""

from tests.notation import conversation
from tutorial.rules import check
from tutorial.rules.catalogue import rule

ASK = "user: Where is order 4417?"
REPLY = "assistant: It has shipped."
SAY = "system: Give times in UTC."
CALL = "assistant: <call get_order toolu_1>"
RESULT = "user: <result toolu_1> Shipped"
PAUSED = "assistant: <search srvtoolu_1> port strike | <found srvtoolu_1>"
WEB_SEARCH = {"type": "web_search_20250305", "name": "web_search"}
SCREEN = {"name": "computer", "display_width_px": 800, "display_height_px": 600}
CITATION = {
    "type": "char_location",
    "cited_text": "a",
    "document_index": 0,
    "document_title": None,
    "start_char_index": 0,
    "end_char_index": 1,
}
SEARCH = {"type": "server_tool_use", "id": "srvtoolu_1", "name": "web_search", "input": {}}
PAGE = {"type": "web_search_result", "url": "https://example.com", "title": "Port", "encrypted_content": "abc"}
MARKER = {"type": "ephemeral"}


def findings(*messages, **fields):
    """What one request shows by itself: the replay's findings on cache and thinking are left out."""
    requests = conversation(messages=list(messages or [ASK]), **fields)
    report = check(requests, platform=fields.get("platform", "claude-api")).requests[-1]
    return [finding for finding in report.findings if rule(finding.rule).family not in ("cache", "prefix")]


def faults(*messages, **fields):
    """Each finding as "rule", with "?" after it when uncertain and "~" when advice."""
    marks = {"rejected": "", "uncertain": "?", "advice": "~"}
    return [finding.rule + marks[finding.outcome] for finding in findings(*messages, **fields)]


def message(role, *blocks):
    return {"role": role, "content": list(blocks)}


def text(words, **fields):
    return {"type": "text", "text": words, **fields}


def result(content, **fields):
    return message("user", {"type": "tool_result", "tool_use_id": "toolu_1", "content": content, **fields})


def defining(definition):
    return message("system", {"type": "tool_addition", "tool": {"type": "tool_definition", "definition": definition}})


def searched(page):
    return [SEARCH, {"type": "web_search_tool_result", "tool_use_id": "srvtoolu_1", "content": [page]}, text("Open.")]
