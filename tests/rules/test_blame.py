"""A side request does not move the blame for the requests after it."""

import pytest

from tests.rules.traffic import FAULTS, conversation
from tutorial.rules import check

ASK = {"role": "user", "content": "Give this a title."}
SIDE_REQUESTS = {
    "bare": lambda body: {"model": body["model"], "max_tokens": 9, "messages": [ASK]},
    "same setup": lambda body: body | {"messages": [ASK]},
    "fork": lambda body: body | {"messages": [*body["messages"][:-1], ASK]},
    "fork without tools": lambda body: body | {"tools": [], "messages": [*body["messages"][:-1], ASK]},
    "fork on a small model": lambda body: (
        body | {"model": "claude-haiku-4-5", "messages": [*body["messages"][:-1], ASK]}
    ),
}


def blame(report):
    lost_from = report.cache.first_change if report.cache_state == "lost" else None
    return report.verdict, report.cache_state, lost_from, [(each.rule, each.path) for each in report.findings]


@pytest.mark.parametrize("side", SIDE_REQUESTS)
@pytest.mark.parametrize("fault", FAULTS)
def test_the_other_requests_are_blamed_as_without_it(fault, side):
    talk = list(conversation(1, ids="conversation", fault=fault))
    alone = list(map(blame, check(talk).requests))
    for place in range(2, len(talk)):
        extra = talk[place - 1] | {"body": SIDE_REQUESTS[side](talk[place - 1]["body"])}
        reports = check([*talk[:place], extra, *talk[place:]]).requests
        assert list(map(blame, reports[:place] + reports[place + 1 :])) == alone


@pytest.mark.parametrize("side", ["bare", "fork without tools", "fork on a small model"])
def test_the_next_request_is_compared_with_the_one_before_it(side):
    *earlier, last = conversation(1)
    report = check([*earlier, SIDE_REQUESTS[side](earlier[-1]["body"]), last], one_conversation=True)
    assert report.previous(6) == 4
    assert report.requests[6].cache.first_change is None
