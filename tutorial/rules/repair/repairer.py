"""Find the repairs for a conversation's last request, and prove each one by replaying it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from tutorial.rules.causes import MISMATCH
from tutorial.rules.ignoring import without
from tutorial.rules.repair import edits, fields, markers, placement, settings, structure
from tutorial.rules.repair.proposal import Case, Proposal, Proposer
from tutorial.rules.repair.results import FixResult, Note, Repair
from tutorial.rules.repair.texts import reorders_instructions, text_change
from tutorial.rules.repair.threads import changes_settings, changes_what_is_held, sent_repair
from tutorial.rules.replay import CheckedRequest, Replay
from tutorial.rules.report import Finding
from tutorial.rules.secrets import mask
from tutorial.rules.values import TOO_DEEP, compact_json

_MOST_ROUNDS = 40  # each round repairs every finding of one rule

# For faults that are repaired only where the API is known to refuse them. They come before all others.
_FOR_REJECTIONS: dict[str, tuple[Proposer, ...]] = {
    "image-data-refused": (fields.relabel_images, fields.strip_data_prefix),
    "pdf-unreadable": (fields.strip_data_prefix,),
    "value-not-allowed": (fields.relabel_unlisted,),
    "missing-field": (fields.add_thinking_text,),
    "wrong-type": (fields.parse_inputs, fields.add_thinking_text, fields.remove_nulls),
    "unknown-field": (fields.remove_forbidden, fields.remove_client_options),
    "unknown-role": (fields.rename_developer,),
    "tool-id-malformed": (fields.rename_ids,),
    "lone-surrogate": (fields.remove_surrogates,),
    "schema-not-closed": (fields.close_objects,),
    "tool-name-repeated": (fields.remove_repeated_tools,),
    "thinking-type-unsupported": (settings.change_thinking,),
    "budget-exceeds-max-tokens": (settings.lower_budget,),
    "effort-unsupported": (settings.lower_effort,),
    "effort-too-high-without-thinking": (settings.lower_effort,),
    "out-of-range": (settings.lower_max_tokens, settings.raise_budget),
    "fast-mode-unavailable": (settings.remove_speed,),
    "value-refused": (settings.remove_blank_stops,),
    "compaction-request-refused": (settings.remove_beside_compaction,),
    "clear-thinking-misused": (settings.clear_thinking_first,),
    "automatic-ttl-conflict": (structure.remover("marker-removed"),),
    "signature-foreign": (structure.remover("foreign-removed"),),
}

# In the order in which they are tried: what an edit did to the history shows only in a well-formed request.
_PROPOSERS: dict[str, tuple[Proposer, ...]] = {
    "system-empty": (structure.remover("empty-removed"),),
    "empty-text": (structure.remover("empty-removed"),),
    "marker-on-empty-text": (structure.remover("empty-removed"),),
    "system-first": (placement.move,),
    "system-splits-tool-call": (placement.move,),
    "system-after-assistant": (placement.move,),
    "system-before-user": (placement.move,),
    "tool-change-after-paused-turn": (placement.move,),
    "system-role-unsupported": (placement.hoist,),
    "content-before-tool-result": (structure.results_first,),
    "tool-call-unanswered": (structure.answer_calls,),
    "tool-result-without-call": (structure.stray_result,),
    "tool-result-repeated": (structure.remove_repeated_results,),
    "signature-missing": (structure.remove_unsigned_thinking,),
    "signature-empty": (structure.remove_unsigned_thinking,),
    "prefill-ends-in-whitespace": (structure.strip_prefill,),
    "error-result-empty": (structure.explain_failure,),
    "thinking-block-repeated": (structure.remover("repeat-removed"),),
    "marker-on-turn-scoped": (structure.remover("marker-removed"),),
    "marker-on-block-and-definition": (structure.remover("marker-removed"),),
    "marker-on-thinking": (structure.remover("marker-removed"),),
    "marker-inside-result": (markers.lift_to_result, structure.remover("marker-removed")),
    "too-many-markers": (markers.thin_markers,),
    "ttl-out-of-order": (markers.shorten_lifetimes,),
    "sampling-unsupported": (structure.remove_sampling,),
    "sampling-conflict": (structure.remove_sampling,),
    "removed-in-api-version": (structure.remove_sampling,),
    MISMATCH: (edits.keep_edit, edits.append_instead),
    "thinking-validity-unknown": (edits.append_instead,),
    "cache-tools-changed": (edits.append_instead,),
    "cache-system-changed": (edits.append_instead,),
    "cache-history-changed": (edits.append_instead,),
    "cache-setting-changed": (edits.append_instead,),
    "cache-out-of-reach": (markers.mark_last_entry,),
    "adjacent-system-on-bedrock": (placement.merge,),
}


class Repairer:
    def __init__(self, replay: Replay, requests: Iterable[object], index: int) -> None:
        last = replay.send_until(requests, index)
        self._replay = replay
        self._last = last
        self._answered = replay.answered_before(last)
        self._is_whole = TOO_DEEP not in compact_json(last.request.body)

    def repairs(self) -> list[Repair]:
        """Each repairs the request as given, on its own. A fault that has two repairs gets both, the better first."""
        ways = (way for case, proposers in self._cases(self._last) for way in self._repairs(case, proposers))
        return self._as_sent(_distinct([repair for repair, _ in ways]))

    def fix(self, *, unsafe: bool) -> FixResult:
        checked = self._last
        applied: list[Repair] = []
        left: list[Repair] = []
        envelope = Proposal(checked.request).envelope()
        for _ in range(_MOST_ROUNDS):
            left = []
            for case, proposers in self._cases(checked):
                ways = self._repairs(case, proposers)
                if chosen := next((way for way in ways if way[0].request and (unsafe or way[0].is_safe)), None):
                    repair, checked = chosen
                    applied.append(repair)
                    envelope = repair.request or envelope
                    break
                left += [repair for repair, _ in ways]
            else:
                break
        # A cache miss that comes of a repair is its price, not a fault that was left.
        given = {finding.rule for finding in self._last.report.findings}
        left = _distinct([each for each in left if each.rule in given or each.finding.outcome != "cache-lost"])
        withheld, declined = ([each for each in left if bool(each.request) == has] for has in (True, False))
        applied, withheld, declined = map(self._as_sent, (applied, withheld, declined))
        return FixResult(envelope, applied, withheld, declined, without(self._replay.ignored, checked.report_as_sent))

    def _as_sent(self, repairs: list[Repair]) -> list[Repair]:
        return [sent_repair(repair, self._last.request) for repair in repairs]

    def _cases(self, checked: CheckedRequest) -> list[tuple[Case, tuple[Proposer, ...]]]:
        by_rule: dict[str, list[Finding]] = {}
        for finding in without(self._replay.ignored, checked.report).findings:
            if finding.outcome == "rejected" or finding.rule in _PROPOSERS or _lacks_beta(finding):
                by_rule.setdefault(finding.rule, []).append(finding)
        order = [
            *(rule for rule in by_rule if rule not in _PROPOSERS),
            *(rule for rule in _PROPOSERS if rule in by_rule),
        ]
        return [
            (
                Case(checked, by_rule[rule], self._answered),
                (structure.add_betas,)
                if _lacks_beta(by_rule[rule][0])
                else (_FOR_REJECTIONS | _PROPOSERS).get(rule, ()),
            )
            for rule in order
        ]

    def _repairs(self, case: Case, proposers: tuple[Proposer, ...]) -> list[tuple[Repair, CheckedRequest]]:
        """The best repair of each proposer, the best of all first. If none has one, the reasons why."""
        ways: list[tuple[Repair, CheckedRequest]] = []
        reasons: dict[str, Note] = {}
        for proposer in proposers if self._is_whole else ():
            proven = [self._proven(each, case) if isinstance(each, Proposal) else each for each in proposer(case)]
            reasons |= {each.key: each for each in proven if isinstance(each, Note)}
            ways += sorted((each for each in proven if each and not isinstance(each, Note)), key=_cost)[:1]
        if not ways:
            return [(Repair(case.findings[0], tuple(reasons.values()) or (Note("no-safe-repair"),)), case.checked)]
        if case.findings[0].rule != MISMATCH:
            return [min(ways, key=_cost)]
        why = reasons.values()  # the edit could not be undone
        return [
            (replace(repair, notes=(*why, *repair.notes)) if repair.has_note("edit-kept") else repair, checked)
            for repair, checked in sorted(ways, key=_cost)
        ]

    def _proven(self, proposal: Proposal, case: Case) -> tuple[Repair, CheckedRequest] | Note | None:
        checked = self._try(proposal, case)
        if changes_what_is_held(proposal.body, case.request) or changes_settings(checked.request, case.request):
            return Note("held-by-thread")
        if not _removes_fault(case, checked):
            return None
        if reorders_instructions(case.request.body, proposal.body):
            return Note("instructions-reordered")
        change = text_change(case.request.body, proposal.body, case.answered.request.body if case.answered else {})
        if any(note.key == "edit-discarded" for note in proposal.notes):  # even a flag, such as `is_error`
            change = change._replace(removes=True)
        if any(mask(text) != text for text in change.returning):
            return Note("secret-removed")
        return Repair(case.findings[0], tuple(proposal.notes), proposal.envelope(), change), checked

    def _try(self, proposal: Proposal, case: Case) -> CheckedRequest:
        """Replay a proposal, adding what it still needs for the repair to be whole."""
        # Naming one beta makes unknown headers known, so they must then name every one that is needed.
        if not case.request.betas_known and (proposal.envelope()["headers"] or "anthropic_beta" in proposal.body):
            proposal.add_betas([str(each.params["beta"]) for each in case.checked.report.findings if _lacks_beta(each)])
        checked = self._replay.try_out(proposal.request(), instead_of=self._last)
        for _ in range(_MOST_ROUNDS if case.findings[0].rule == MISMATCH else 0):
            if not checked.thinking.invalid or changes_what_is_held(proposal.body, case.request):
                break
            edits.remove_stale_thinking(proposal, checked)
            checked = self._replay.try_out(proposal.request(), instead_of=self._last)
        return checked


def _lacks_beta(finding: Finding) -> bool:
    return "beta" in finding.params and finding.rule != "unknown-beta"


def _rejections(checked: CheckedRequest) -> Counter[str]:
    return Counter(finding.rule for finding in checked.report.findings if finding.outcome == "rejected")


def _removes_fault(case: Case, after: CheckedRequest) -> bool:
    rule = case.findings[0].rule
    remaining = sum(finding.rule == rule for finding in after.report.findings)
    if remaining >= len(case.findings) or _rejections(after) - _rejections(case.checked):
        return False
    if (
        case.findings[0].outcome == "cache-lost"
        and after.report.cache.read_tokens <= case.checked.report.cache.read_tokens
    ):
        return False
    return len(after.thinking.invalid) <= len(case.checked.thinking.invalid)


def _cost(way: tuple[Repair, CheckedRequest]) -> tuple[int, ...]:
    """Fewest rejections first, then no edit discarded, then the most thinking kept, then the most cache."""
    repair, checked = way
    report = checked.report
    kept = len(report.thinking) - len(checked.thinking.invalid)
    discards = repair.has_note("edit-discarded")
    return _rejections(checked).total(), discards, -kept, report.verdict == "uncertain", -report.cache.read_tokens


def _distinct(repairs: list[Repair]) -> list[Repair]:
    """Two faults often have one cure."""
    kept: list[Repair] = []
    for repair in repairs:
        if repair.request is None or all(repair.request != each.request for each in kept):
            kept.append(repair)
    return kept
