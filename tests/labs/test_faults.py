import pytest

from tutorial.labs.faults import Fault
from tutorial.rules import Finding


@pytest.mark.parametrize(("wanted", "names_clear_at"), [("result", False), ("user", False), ("reminder", True)])
def test_a_wrong_channel_names_clear_at_only_where_it_is_the_fault(wanted, names_clear_at):
    fault = Fault("pages", "channel", {"what": "notice", "text": "Hi", "found": "system", "wanted": wanted})
    assert ("clear_at" in fault.problem("en")) is names_clear_at


def test_a_rejection_is_announced_once():
    mismatch = Finding(
        "thinking-prefix-mismatch", "rejected", "messages.1", {"where": "x", "count": 1, "sequel": "refused"}
    )
    for finding in (mismatch, Finding("empty-text", "rejected", "messages.0")):
        assert Fault("accepted", "rejected", finding=finding).problem("it").count("L'API rifiuta") == 1
