"""No JSON value, in any position of any example, makes a rule or its words raise."""

from copy import deepcopy

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.notation import examples
from tutorial.rules import check
from tutorial.words import LANGUAGES

EXAMPLES = [example for _, example in examples()]
ODD_VALUES = [None, True, 0, -1, 10**400, float("inf"), "", " ", "\ud800", "system", [], [[]], [None], {}, {"type": []}]


def positions(value):
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    for key in keys:
        yield value, key
        yield from positions(value[key])


@settings(max_examples=60)
@given(st.randoms(use_true_random=True))
def test_an_odd_value_anywhere_gives_a_report_in_words(random):
    for example in random.sample(EXAMPLES, 40):
        requests = deepcopy(example.requests)
        holder, key = random.choice(list(positions(requests[-1])))
        holder[key] = deepcopy(random.choice(ODD_VALUES))
        report = check(requests, platform=example.platform)
        for lang in LANGUAGES:
            assert all(finding["message"] for finding in report.to_dict(lang)["requests"][-1]["findings"])
