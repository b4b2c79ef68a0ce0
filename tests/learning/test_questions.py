"""Every question in the course, through the macros that all screens share."""

from urllib.parse import urlencode

import pytest
from django.http import QueryDict
from django.template import engines

from tests.learning.support import answering
from tutorial.course import Question, load_course
from tutorial.learning.forms import sent_answer
from tutorial.learning.questions import pose, review
from tutorial.site.errors import RefusedError

QUESTIONS = [item for item in load_course().items.values() if isinstance(item, Question)]
pytestmark = pytest.mark.parametrize("question", QUESTIONS, ids=lambda question: question.id)


def macros():
    return engines["jinja2"].env.get_template("learning/questions.html").module


def test_nothing_gives_the_key_away_before_the_answer(question):
    html = macros().asked(pose(question, 1), "en")
    mark = question.mark(question.key)
    secrets = [reason.option.why for reason in mark.reasons] + ([mark.explanation] if mark.explanation else [])
    assert secrets
    assert not any(text.inline("en") in html for text in secrets)
    assert not any(sign in html for sign in ("data-outcome", "data-verdict", "data-changed", "data-thinking"))


@pytest.mark.parametrize("right", [True, False])
def test_a_sent_form_is_marked_and_every_reason_can_be_read(question, right):
    answer = sent_answer(QueryDict(urlencode(answering(question, right, seed=5))), question)
    assert answer.correct is right
    marked = review(question, 5, answer.given)
    html = macros().answered(marked, "it")
    assert f'data-correct="{str(right).lower()}"' in html
    assert all(reason.option.why.html("it") in html for reason in marked.mark.reasons)


def test_an_empty_form_is_no_answer(question):
    with pytest.raises(RefusedError, match="not complete"):
        sent_answer(QueryDict("seed=5"), question)
