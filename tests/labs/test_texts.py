import re
from functools import partial

import pytest

from tests.labs.support import LABS
from tutorial.labs import play
from tutorial.labs.events import possible_part
from tutorial.labs.scenarios import scenario
from tutorial.labs.texts import texts


def shape(value):
    """What careless code could trip over."""
    if isinstance(value, dict):
        return [(name, shape(each)) for name, each in value.items() if name != "prompt"]
    if isinstance(value, list):
        return [shape(each) for each in value]
    return value.count("\n"), value.count("{n}"), set(value) & set("\"'<>&{}\\€🙁"), bool(re.search("[à-ù]", value))


def test_every_language_has_the_same_difficulties():
    assert shape(texts("it")) == shape(texts("en"))


def test_a_reply_that_loses_its_calls_stays_in_its_language():
    whole = scenario(LABS["hold-notices"].suite, 0, 0, "it")
    whole.events[2].args[0].pop(1)  # its text
    kept = possible_part(whole, [n for n, event in enumerate(whole.events) if event.method != "tool_result"])
    assert kept[2].args[0][-1]["text"].startswith("Ripensandoci")


@pytest.mark.parametrize("lab", LABS.values(), ids=LABS)
@pytest.mark.parametrize("language", ["python"])
def test_a_lab_is_graded_alike_in_italian(lab, run):
    def graded(code, lang):
        result = play(lab.suite, 5, partial(run, code["python"]), lang)
        return result.goals, result.story and (result.story.tags, [event.method for event in result.story.events])

    for code in (lab.solution, lab.starter, *(mistake.code for mistake in lab.mistakes)):
        assert graded(code, "it") == graded(code, "en")
