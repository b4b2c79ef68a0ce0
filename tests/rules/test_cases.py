import pytest

from tests.rules.labelled import DECIDABLE, case_id, report_on


def lies_under(path, parent):
    return f"{path}.".startswith(f"{parent}.")


@pytest.mark.parametrize("case", DECIDABLE, ids=case_id)
def test_the_report_agrees_with_the_label(case):
    expect, report = case["expect"], report_on(case)
    faults = [finding.path for finding in report.findings if finding.outcome in ("rejected", "uncertain")]
    invalid = sorted(block.path for block in report.thinking if block.state == "invalid")

    assert report.verdict in expect["verdict"]
    if "path" in expect:
        assert any(lies_under(fault, parent) for fault in faults for parent in expect["path"])
    if "invalid_thinking" in expect:
        assert invalid == sorted(expect["invalid_thinking"])
    if expect.get("some_thinking_invalid"):
        assert invalid
    if "cache_change" in expect:
        assert lies_under(report.cache.first_change, expect["cache_change"])
