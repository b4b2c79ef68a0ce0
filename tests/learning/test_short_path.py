import re
from html import unescape

import pytest

from tests.learning.labs import solve
from tests.learning.support import PARTIAL, answering, first_lesson
from tutorial.builder.draft import Draft
from tutorial.course import Question
from tutorial.learning.history import history
from tutorial.learning.outline import LabStep, lab_steps, short_steps, steps
from tutorial.learning.progress import Progress

pytestmark = pytest.mark.django_db


def do(client, address):
    """Finish the step at this address with only what its page offers, and return where it leads."""
    step = next(each for each in short_steps(first_lesson()) if each.url[3:] == address[3:])
    page = unescape(client.get(address).text)
    if isinstance(step, LabStep):
        reply = str(solve(client, re.search(r'"(/\w+/labs/[^"]+/run/[^"]*)"', page)[1]))
    elif step.task == "exercise":
        draft = Draft.of([step.items[0].solution.request]).pack()
        grader = re.search(r'"(/\w+/exercises/[^"/]+/(\?[^"]*)?)"', page)[1]
        reply = client.post(grader, {"draft": draft}, headers=PARTIAL).text
    elif step.task == "read":
        return client.post(re.search(r'<form method="post" action="(.*?)">.*name="read"', page)[1], {"read": 1}).url
    else:
        for question in (item for item in step.items if isinstance(item, Question)):
            client.post(address, answering(question))
        return re.search(r'rel="next" href="(.*?)"', page)[1]
    assert "/lessons/" not in reply
    return re.search(r'class="button primary" href="(.*?)"', reply)[1]


def offered(client, lang="en"):
    found = re.search(r'href="([^"]+)" data-short-path', client.get(f"/{lang}/").text)
    return found and found[1]


@pytest.mark.parametrize("lang", ["en", "it"])
def test_back_and_next_stay_on_the_path_and_the_work_counts_in_the_lesson(client, me, lang):
    address, previous, count = offered(client, lang), f"/{lang}/start/", len(short_steps(first_lesson()))
    for done in range(count):
        page = client.get(address).text
        assert address.startswith(f"/{lang}/start/")
        assert address == offered(client, lang)
        assert f'rel="prev" href="{previous}"' in page
        assert page.count(" data-done") == done
        previous, address = address, do(client, address)
    assert "midturn" in page.partition("<article")[2]
    assert address == f"/{lang}/start/?end"
    assert f"/{lang}/placement/" in client.get(address).text
    assert offered(client, lang) is None

    progress, lesson = Progress(me.token, history(me.token)), first_lesson()
    assert sum(progress.each_done([*steps(lesson), *lab_steps(lesson)])) == count - 1
    assert progress.next_step(lesson)


def test_the_lessons_own_page_still_leads_through_the_lesson(client):
    first = steps(first_lesson())[0]
    assert client.post(first.url, {"read": 1}).url == steps(first_lesson())[1].url
    assert client.get("/en/start/").text.count("chip info") == 1


def test_skipping_to_the_end_does_not_finish_the_path(client):
    page = client.post(short_steps(first_lesson())[-1].url, {"read": 1}, follow=True).text
    assert "steps are still to do" in page
    assert "You have finished" not in page


def test_a_page_that_is_not_on_the_path_has_no_address_there(client):
    assert client.get("/en/start/quiz/").status_code == 404
