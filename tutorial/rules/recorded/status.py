"""A recorded status settles a request's verdict."""

from tutorial.rules.causes import MISMATCH
from tutorial.rules.recording import Recording
from tutorial.rules.report import Finding, RequestReport
from tutorial.rules.values import as_list, as_text, dig

_LONGEST_ERROR = 400


def error_of(recording: Recording) -> str | None:
    from tutorial.rules.secrets import mask

    message = as_text(dig(recording.error, "message")) if recording.was_refused else ""
    masked = mask(message[: 10 * _LONGEST_ERROR]).encode(errors="replace").decode()
    return masked[:_LONGEST_ERROR] + "…" * (len(masked) > _LONGEST_ERROR) or None


def as_refused(report: RequestReport, recording: Recording) -> RequestReport:
    """A doubt that the API's error confirms becomes the cause. Otherwise the error stands by itself."""
    if report.verdict == "rejected":
        return report
    from tutorial.rules.explain import explain

    error = error_of(recording)
    likely = explain(error) if error else []
    findings = [
        each._replace(outcome="rejected") if each.outcome == "uncertain" and each.rule in likely else each
        for each in report.findings
    ]
    if recording.lacks_its_model:
        findings = [_as_gone(each) if each.rule == "model-retired" else each for each in findings]
    if findings == report.findings:
        variant = "known" if likely else None if error else "unworded"
        params = {"status": recording.status, "error": error, "other": likely and likely[0], "variant": variant}
        findings.append(Finding("recorded-rejection", "rejected", "messages", params))
    return report._replace(verdict="rejected", findings=findings)


def _as_gone(retired: Finding) -> Finding:
    return retired._replace(outcome="rejected", params={**retired.params, "variant": "recorded"})


def as_answered(report: RequestReport, recording: Recording) -> RequestReport:
    overruled = [each for each in report.findings if each.outcome == "rejected"]
    # Stale thinking that this account got away with is still a 400 on another.
    findings = [
        each._replace(outcome="advice") if each.outcome == "uncertain" and each.rule != MISMATCH else each
        for each in report.findings
        if each.outcome != "rejected"
    ]
    for rule, first in {each.rule: each for each in reversed(overruled)}.items():
        findings.append(Finding("recorded-acceptance", "advice", first.path, {"other": rule}, first.change))
    thinking = report.thinking
    if any(each.rule == MISMATCH for each in overruled):
        thinking = [block._replace(state="unknown") if block.state == "invalid" else block for block in thinking]
    return _with_drops(report._replace(verdict="accepted", findings=findings, thinking=thinking), recording)


def _with_drops(report: RequestReport, recording: Recording) -> RequestReport:
    """With the binding header, a response lists the thinking blocks that the API dropped."""
    changes = as_list(dig(recording.response, "input_transformations"))
    reasons = {
        as_text(dig(each, "path")): as_text(dig(each, "reason"))
        for each in changes
        if dig(each, "type") == "thinking_dropped"
    }
    missed = [block.path for block in report.thinking if block.path in reasons and block.state in ("valid", "unknown")]
    if not missed:
        return report
    thinking = [
        block._replace(state="invalid" if reasons[block.path].startswith("prefix") else "unreadable")
        if block.path in reasons
        else block
        for block in report.thinking
    ]
    params = {"count": len(missed), "reason": reasons[missed[0]][:_LONGEST_ERROR]}
    finding = Finding("recorded-thinking-drop", "thinking-lost", missed[0], params)
    return report._replace(findings=[*report.findings, finding], thinking=thinking)
