"""What the cheat sheet shows. Each verdict is asked of the rules, so that the sheet cannot disagree with a check."""

from dataclasses import dataclass

from django.utils.translation import gettext as _
from markupsafe import Markup

from tutorial.course import load_course
from tutorial.course.examples import run_script
from tutorial.course.excerpts import excerpt
from tutorial.course.parts import CodePart
from tutorial.learning.pictures import code_listings
from tutorial.rules import facts
from tutorial.rules.catalogue import Rule, rules
from tutorial.site.language import per_language

LAB = "mid-conversation-system-messages.hold-notices"
CORE = ("notice", "reply", "request", "append_waiting")
MODEL = "claude-opus-5-5"  # the sources list it on every platform


@dataclass(frozen=True)
class Place:
    """A place for a system message, and the message that comes next, if any."""

    verdict: str
    broken: Rule | None
    role: str
    description: str


@dataclass(frozen=True)
class Feature:
    purpose: str
    header: str  # empty if it needs none
    verdicts: list[str]  # one for each of `facts.endpoints()`


@per_language
def places() -> list[Place]:
    """Every place in one short conversation."""
    conversation = [
        ("user", "Run the tests.", _("a question")),
        ("assistant", "<call run_tests> {}", _("a tool call")),
        ("user", "<result> 12 passed", _("its tool result")),
        ("assistant", "They pass.", _("the answer")),
        ("user", "Now deploy.", _("a question that got no answer")),
        ("user", "Are you there?", _("the next question")),
    ]
    script = ["tools run_tests", *(f"{role}: {blocks}" for role, blocks, _description in conversation)]
    found = []
    for index, (role, _blocks, description) in enumerate([*conversation, ("", "", "")]):
        result = run_script(*script, f"insert {index} system: Be brief.").result
        broken = (rules()[finding.rule] for finding in result.findings if finding.outcome == "rejected")
        found.append(Place(result.verdict, next(broken, None), role, description))
    return found


@per_language
def features() -> list[Feature]:
    """Each is a key of `facts.betas()`, with the script line that uses it."""
    uses = [
        ("", _("A system message with text"), "system: Be brief."),
        ("clear-at", _("A reminder for one turn (`clear_at`)"), "system: <once> Be brief."),
        ("effort-messages", _("Effort per message"), "system: <effort low>"),
        ("tool-changes", _("Add or remove a declared tool"), "system: <remove run_tests>"),
        ("inline-tools", _("Define a new tool in a message"), "system: <define get_order>"),
        ("block-binding", _("Drop invalid thinking (`drop_block`)"), "mismatch drop_block"),
        ("on-demand-compaction", _("Compaction on demand"), 'set compaction {"type": "summarize"}'),
    ]
    return [
        Feature(purpose, facts.betas()[beta][0] if beta else "", [_verdict(beta, use, on) for on in facts.endpoints()])
        for beta, purpose, use in uses
    ]


def _verdict(beta: str, use: str, endpoint: facts.Platform) -> str:
    target = f"platform {endpoint.part_of or endpoint.id}", f"set model {endpoint.spell(MODEL)}"
    return run_script(*target, f"betas {beta}", "tools run_tests", "user: Run the tests.", use).result.verdict


@per_language
def builder_core() -> list[tuple[str, str, Markup]]:
    return code_listings(CodePart("core", excerpt(load_course().labs[LAB], CORE)))
