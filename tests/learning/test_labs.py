import gzip
import json
import re
from io import BytesIO
from zipfile import ZipFile

import pytest
from django.conf import settings
from django.test import Client
from markupsafe import escape

from tests.learning.labs import ask_for_help, lab, lab_address, next_round, page_of, run, setup_in, solve
from tests.learning.support import PARTIAL, first_lesson, naming
from tests.learning.test_archive import upload
from tutorial.course import load_course
from tutorial.labs.runner import run_code
from tutorial.learning.labs import screen
from tutorial.learning.labs.runs import LONGEST_CODE
from tutorial.learning.models import Attempt
from tutorial.learning.outline import steps
from tutorial.people.models import Learner
from tutorial.rules.secrets import mask

pytestmark = pytest.mark.django_db

EVERY_LAB = pytest.mark.parametrize("each", load_course().labs.values(), ids=lambda each: each.name)
MARKUP = "</script><img src=x>"


def recorded():
    return list(Attempt.objects.order_by("pk").values_list("kind", "correct", "help"))


@EVERY_LAB
def test_a_lesson_leads_to_its_lab_and_past_it(client, each):
    lesson = load_course().lesson(each.lesson)
    assert steps(lesson)[-1].following == page_of(each)
    for address in (f"/en/lessons/{lesson.slug}/", steps(lesson)[0].url, "/en/me/"):
        assert f'href="{page_of(each)}"' in client.get(address).text
    assert f'rel="next" href="/it/lessons/{lesson.slug}/?end"' in client.get(page_of(each, "it")).text


@EVERY_LAB
def test_the_diff_turns_the_starter_into_the_solution(each):
    for syntax in each.starter:
        diff = screen.solution_diff(each, syntax)
        lines = [*each.starter[syntax].splitlines(), *(text for sign, text in diff if sign == "+")]
        for text in (text for sign, text in diff if sign == "-"):
            lines.remove(text)
        assert sorted(lines) == sorted(each.solution[syntax].splitlines())


@EVERY_LAB
def test_a_run_fits_a_shared_servers_limit_and_its_code_is_kept(client, settings, each):
    settings.PASTE_LIMIT = settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 2 * 1024 * 1024
    address = f"/it/labs/{each.id}/run/"
    assert "story-events" in run(client, each.starter["python"], address, **naming(each))["regions"]["lab-result"]
    run(client, each.solution["python"], address, **naming(each))
    assert Attempt.objects.get().answer["code"] == mask(each.solution["python"])


def test_opening_a_lab_and_failing_it_record_nothing(client):
    page = client.get(page_of())
    assert "data-load-code" not in page.text
    reply = run(client, lab().starter["python"])
    assert 'data-met="false"' in reply["regions"]["lab-goals"]
    assert 'id="story-strip"' in reply["regions"]["lab-result"]
    assert f"/en/lessons/{lab().lesson}/" in reply["regions"]["lab-result"]
    assert not Learner.objects.exists()


def test_a_pass_is_recorded_once_in_each_programming_language_with_its_code(client):
    code = lab().solution["python"]
    assert "without help" in run(client, code.replace("\n", "\r\n"))["regions"]["lab-passed"]
    run(client, f"{code}# again")
    solve(client, language="typescript")
    assert [each.answer for each in Attempt.objects.order_by("pk")] == [
        {"language": "python", "code": code},
        {"language": "typescript", "code": code},
    ]
    assert setup_in(client.get(page_of()))["versions"]["python"]["passed"] == code


def test_a_pass_shows_in_progress_and_changes_no_lesson_or_skill(client):
    solve(client)
    assert "data-lab-passed" in client.get("/en/lessons/").text
    assert f"0 of {len(first_lesson().pages)} done" in client.get(f"/en/lessons/{lab().lesson}/").text
    own = client.get("/en/me/").text
    assert "Unaided" in own.partition(f'data-lab="{lab().id}"')[2].partition("</li>")[0]
    assert set(re.findall('data-standing="(.*?)"', own)) == {"not-yet"}


def test_hints_come_one_at_a_time_and_count_as_help(client):
    assert client.post(lab_address("help"), {**naming(lab()), "help": 2}).status_code == 409
    shown = ask_for_help(client).text
    assert (lab().hints[0].html("en") in shown, lab().hints[1].html("en") in shown) == (True, False)
    solve(client)
    assert recorded() == [("lab", False, "hinted"), ("lab", True, "hinted")]


def test_the_solution_counts_only_where_it_was_opened(client):
    assert "data-unrecorded" in solve(client, began_as_solution="true")["regions"]["lab-result"]
    assert recorded() == []
    assert "<ins>" in ask_for_help(client, len(lab().hints) + 1).text
    assert ("lab", True, "shown") not in recorded()
    solve(client, began_as_solution="true")
    assert recorded()[-1] == ("lab", True, "shown")


def test_reading_the_solution_after_a_pass_takes_nothing_away(client):
    solve(client)
    ask_for_help(client, len(lab().hints) + 1)
    assert "without help" in solve(client, language="typescript")["regions"]["lab-passed"]


def test_each_run_has_new_scenarios_that_the_browser_cannot_choose(client):
    one, other = (next_round(client, lab().solution["python"]) for _ in range(2))
    assert client.post(lab_address("run"), one | {"ticket": '{"seed":1}'}).status_code == 409
    crossed = client.post(lab_address("run"), one | {"ticket": other["ticket"]})
    assert 'class="solved' not in str(crossed.content)
    assert recorded() == []


@pytest.mark.parametrize("sent", [0, 29])
def test_some_of_the_outcomes_cannot_pass(client, sent):
    form = next_round(client, lab().solution["python"])
    form["outcomes"] = json.dumps(json.loads(form["outcomes"])[:sent])
    assert client.post(lab_address("run"), form).status_code == 400
    regions = client.post(lab_address("run"), form | {"is_cut": "true"}).json()["regions"]
    assert 'data-halt="oversize"' in regions["lab-result"]
    assert recorded() == []


def test_an_exception_names_its_line_and_stays_text(client):
    reply = run(client, f"x = 1\nraise ValueError('{MARKUP}')")
    assert reply["line"] == 2
    assert str(escape(MARKUP)) in reply["regions"]["lab-result"]


def test_half_a_surrogate_pair_in_a_request_breaks_nothing(client):
    assert (
        "story-strip"
        in run(client, lab().starter["python"].replace(": text}", ': text + "\\ud800"}'))["regions"]["lab-result"]
    )


def test_code_that_passed_cannot_end_the_pages_script_and_holds_no_key(client):
    key = "sk-ant-api03-" + "aB3dE6gH9" * 10
    run(client, f"{lab().solution['python']}# {MARKUP} {key}")
    page = client.get(page_of())
    assert MARKUP not in page.text
    assert MARKUP in setup_in(page)["versions"]["python"]["passed"]
    assert key not in page.text


def test_code_that_is_too_long_is_refused_in_words(client):
    form = {**naming(lab()), "language": "python", "code": "#" * (LONGEST_CODE + 1)}
    response = client.post(lab_address("run"), form, headers=PARTIAL)
    assert (response.status_code, "This code is too long" in response.text) == (413, True)


def test_labs_travel_in_an_export(client):
    ask_for_help(client)
    solve(client)
    file, elsewhere = client.get("/en/me/export/").content, Client()
    upload(elsewhere, file)
    page = elsewhere.get(page_of())
    assert "You passed this lab with hints." in page.text
    assert setup_in(page)["versions"]["python"]["passed"] == lab().solution["python"]


def test_the_download_holds_the_code_in_the_editor(client):
    response = client.post(lab_address("download"), {"language": "python", "code": "# è mio\r\n"})
    with ZipFile(BytesIO(response.content)) as archive:
        assert archive.read(f"{lab().name}-python/builder.py").decode() == "# è mio\n"
    assert not Learner.objects.exists()


def test_the_runtimes_files_arrive_at_the_size_that_the_progress_bar_expects(client):
    for version in setup_in(client.get(page_of()))["versions"].values():
        for download in version["parts"]["downloads"]:
            response = client.get(download["url"], headers={"Accept-Encoding": "gzip"})
            assert download["url"].startswith(settings.STATIC_URL)
            assert len(gzip.decompress(response.getvalue())) == download["bytes"]


def test_only_the_worker_has_a_policy_of_its_own(client):
    policy = client.get("/labs/worker.js")["Content-Security-Policy"]
    assert set(policy.split("; ")) == {"default-src 'none'", "script-src data: 'unsafe-eval'", "worker-src data:"}
    assert client.get(page_of())["Content-Security-Policy"] == client.get("/en/lessons/")["Content-Security-Policy"]


@pytest.mark.parametrize("kind", ["overrun", "crash"])
def test_code_that_was_stopped_is_explained(client, kind):
    form = {**naming(lab()), "language": "python", "halt": json.dumps({"kind": kind, "message": MARKUP})}
    told = client.post(lab_address("run"), form).json()["regions"]["lab-result"]
    assert (f'data-halt="{kind}"' in told, MARKUP in told) == (True, False)


@pytest.mark.parametrize(("begun", "ended"), [("it", "en"), ("en", "it")])
def test_a_run_keeps_its_texts_when_the_pages_language_changes(client, begun, ended):
    first, later = (f"/{each}/{lab_address('run')[4:]}" for each in (begun, ended))
    form = next_round(client, lab().solution["python"], first)
    assert ("Sei l'assistente" in form["outcomes"]) == (begun == "it")
    assert 'class="solved' in client.post(later, form).json()["regions"]["lab-result"]

    code = lab().starter["python"]
    form = next_round(client, code, first)
    while "ticket" in (step := client.post(later, form).json()):
        form |= {"ticket": step["ticket"], "outcomes": run_code(code, json.dumps(step["job"]))}
    assert 'data-rule="system-' in step["regions"]["lab-result"]
    assert ("assistente" in step["regions"]["lab-result"]) == (begun == "it")
