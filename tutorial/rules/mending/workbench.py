"""Find the repairs for a conversation's last request, and prove each one by replaying it."""

from collections import Counter
from collections.abc import Iterable

from tutorial.rules.mending import edits, markers, placement, structure
from tutorial.rules.mending.draft import Case, Draft, Mender
from tutorial.rules.mending.repair import Fixed, Note, Repair
from tutorial.rules.replay import Replay, Trial
from tutorial.rules.report import Finding
from tutorial.rules.values import TOO_DEEP, compact_json

_MISMATCH = "thinking-prefix-mismatch"
_MOST_ROUNDS = 40  # each round mends every finding of one rule

# In the order in which they are tried: what an edit did to the history shows only in a well-formed request.
_MENDERS: dict[str, tuple[Mender, ...]] = {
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
    _MISMATCH: (edits.keep_edit, edits.append_instead),
    "thinking-validity-unknown": (edits.append_instead,),
    "cache-tools-changed": (edits.append_instead,),
    "cache-system-changed": (edits.append_instead,),
    "cache-history-changed": (edits.append_instead,),
    "cache-setting-changed": (edits.append_instead,),
    "cache-out-of-reach": (markers.mark_last_entry,),
    "adjacent-system-on-bedrock": (placement.merge,),
}


class Workbench:
    def __init__(self, replay: Replay, requests: Iterable[object]) -> None:
        last = None
        for request in requests:
            if last:
                replay.commit(last)
            last = replay.try_out(request)
        if last is None:
            raise ValueError("There is no request to repair.")
        self._replay = replay
        self._last = last
        self._answered = replay.answered_before(last)
        self._is_whole = TOO_DEEP not in compact_json(last.request.body)

    def repairs(self) -> list[Repair]:
        """Each mends the request as given, on its own."""
        return [self._repair(case, menders)[0] for case, menders in self._cases(self._last)]

    def fix(self) -> Fixed:
        trial = self._last
        applied: list[Repair] = []
        declined: list[Repair] = []
        envelope = Draft(trial.request).envelope()
        for _ in range(_MOST_ROUNDS):
            declined = []
            for case, menders in self._cases(trial):
                repair, mended = self._repair(case, menders)
                if repair.request:
                    applied.append(repair)
                    trial, envelope = mended, repair.request
                    break
                declined.append(repair)
            else:
                break
        # A cache miss that comes of a repair is its price, not a fault that was left.
        given = {finding.rule for finding in self._last.report.findings}
        declined = [each for each in declined if each.rule in given or each.finding.outcome != "cache-lost"]
        return Fixed(envelope, applied, declined, trial.report)

    def _cases(self, trial: Trial) -> list[tuple[Case, tuple[Mender, ...]]]:
        by_rule: dict[str, list[Finding]] = {}
        for finding in trial.report.findings:
            if finding.outcome == "rejected" or finding.rule in _MENDERS or _lacks_beta(finding):
                by_rule.setdefault(finding.rule, []).append(finding)
        order = [*(rule for rule in by_rule if rule not in _MENDERS), *(rule for rule in _MENDERS if rule in by_rule)]
        return [
            (
                Case(trial, by_rule[rule], self._answered),
                (structure.add_betas,) if _lacks_beta(by_rule[rule][0]) else _MENDERS.get(rule, ()),
            )
            for rule in order
        ]

    def _repair(self, case: Case, menders: tuple[Mender, ...]) -> tuple[Repair, Trial]:
        proposals = [proposal for mender in menders for proposal in mender(case)] if self._is_whole else []
        reasons = tuple({note.key: note for note in proposals if isinstance(note, Note)}.values())
        tried = [(draft, self._try(draft, case)) for draft in proposals if isinstance(draft, Draft)]
        safe = [(draft, trial) for draft, trial in tried if _mends(case, trial)]
        if not safe:
            return Repair(case.findings[0], reasons or (Note("no-safe-repair"),)), case.trial
        draft, trial = min(safe, key=lambda pair: _cost(pair[1]))
        explains = any(note.key == "thinking-removed" for note in draft.notes)
        return Repair(case.findings[0], (*(reasons if explains else ()), *draft.notes), draft.envelope()), trial

    def _try(self, draft: Draft, case: Case) -> Trial:
        """Replay a draft, adding what it still needs for the repair to be whole."""
        # Naming one beta makes unknown headers known, so they must then name every one that is needed.
        if not case.request.betas_known and (draft.envelope()["headers"] or "anthropic_beta" in draft.body):
            draft.add_betas([str(each.params["beta"]) for each in case.trial.report.findings if _lacks_beta(each)])
        trial = self._replay.try_out(draft.request())
        for _ in range(_MOST_ROUNDS if case.findings[0].rule == _MISMATCH else 0):
            if not trial.thinking.invalid:
                break
            edits.remove_stale_thinking(draft, trial)
            trial = self._replay.try_out(draft.request())
        return trial


def _lacks_beta(finding: Finding) -> bool:
    return "beta" in finding.params and finding.rule != "unknown-beta"


def _rejections(trial: Trial) -> Counter[str]:
    return Counter(finding.rule for finding in trial.report.findings if finding.outcome == "rejected")


def _mends(case: Case, after: Trial) -> bool:
    rule = case.findings[0].rule
    remaining = sum(finding.rule == rule for finding in after.report.findings)
    if remaining >= len(case.findings) or _rejections(after) - _rejections(case.trial):
        return False
    if (
        case.findings[0].outcome == "cache-lost"
        and after.report.cache.read_tokens <= case.trial.report.cache.read_tokens
    ):
        return False
    return len(after.thinking.invalid) <= len(case.trial.thinking.invalid)


def _cost(trial: Trial) -> tuple[int, ...]:
    """Fewest rejections first, then the most thinking kept, then the most cache."""
    report = trial.report
    kept = len(report.thinking) - len(trial.thinking.invalid)
    return _rejections(trial).total(), -kept, report.verdict == "uncertain", -report.cache.read_tokens
