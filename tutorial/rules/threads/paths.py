"""From the paths of a rebuilt continuation to those of the request as it was sent.

What the API holds is in no part of that request. Its paths begin with `thread.`, as in `thread.messages.1.content.0`.
"""

from collections.abc import Mapping

from tutorial.rules.paths import HELD, message_index, section_of
from tutorial.rules.report import Finding, RequestReport, ThinkingBlock
from tutorial.rules.threads.link import CREATE_ONLY, ThreadLink
from tutorial.rules.values import shared_length

_PATH_PARAMS = ("api_path", "earlier", "entry", "path", "where")


def is_held(path: str, link: ThreadLink) -> bool:
    index = message_index(path)
    return link.continues and (section_of(path) in CREATE_ONLY if index is None else index < link.held)


def sent_path(path: str, link: ThreadLink) -> str:
    if is_held(path, link):
        return HELD + path
    index = message_index(path)
    return path if index is None else f"messages.{index - link.held}{path.removeprefix(section_of(path))}"


def sent_params(params: Mapping[str, object], link: ThreadLink) -> dict[str, object]:
    moved = dict(params)
    for name, value in params.items():
        if name in _PATH_PARAMS and isinstance(value, str):
            moved[name] = sent_path(value, link)
        elif name == "index" and isinstance(value, int):
            moved[name] = max(value - link.held, 0)
    return moved


def sent_finding(finding: Finding, link: ThreadLink, *, has_messages: bool) -> Finding:
    """One that lies in what the API holds goes to the place where something can be done about it."""
    if finding.rule == "thread-create-only-field":
        return finding
    path = sent_path(finding.path, link)
    if is_held(finding.path, link):
        is_unanswered = finding.rule.endswith("-call-unanswered")
        path = "thread" if not is_unanswered else "messages.0" if has_messages else "messages"
    change = finding.change and finding.change.at(sent_path(finding.change.path, link))
    return finding._replace(path=path, params=sent_params(finding.params, link), change=change)


def sent_report(report: RequestReport, link: ThreadLink, *, has_messages: bool) -> RequestReport:
    def moved(path: str | None) -> str | None:
        return path and sent_path(path, link)

    cache = report.cache
    cache = cache._replace(
        first_change=moved(cache.first_change),
        breakpoints=tuple([sent_path(path, link) for path in cache.breakpoints]),
        read_through=moved(cache.read_through),
        written_through=moved(cache.written_through),
    )
    return report._replace(
        findings=[sent_finding(finding, link, has_messages=has_messages) for finding in report.findings],
        cache=cache,
        thinking=_sent_blocks(report.thinking, link),
    )


def _sent_blocks(blocks: list[ThinkingBlock], link: ThreadLink) -> list[ThinkingBlock]:
    """A long thread holds thousands, so those that were held last time are taken over."""
    earlier, moved = link.before.thread.held_blocks if link.before and link.before.thread else ([], [])
    known = shared_length(blocks, earlier)
    moved = moved[:known] + [block._replace(path=sent_path(block.path, link)) for block in blocks[known:]]
    held = known + sum(block.path.startswith(HELD) for block in moved[known:])
    link.held_blocks = blocks[:held], moved
    return moved
