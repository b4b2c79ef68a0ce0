import html
import re
from dataclasses import replace

import pytest
from django.test import Client
from django.urls import reverse

from tests.workshops.support import asking, at, go, join, question_of, route
from tutorial.course import load_course
from tutorial.words import LANGUAGES
from tutorial.workshops import rehearsal, rooms
from tutorial.workshops.models import Plan, Room
from tutorial.workshops.plans import VOTES, read_steps, ready_made, steps_on_offer, total_minutes


def test_the_ready_made_plans_take_thirty_and_ninety_minutes():
    assert [total_minutes(plan.steps) for plan in ready_made().values()] == [30, 90]


@pytest.mark.parametrize("plan", ready_made().values(), ids=ready_made())
def test_a_ready_made_plan_names_lesson_content_once_with_notes_in_both_languages(plan):
    offers = {(step.kind, step.item) for lesson in load_course().lessons for step in steps_on_offer(lesson)}
    named = [(step.kind, step.item) for step in plan.steps if step.kind != "talk"]
    assert set(named) <= offers
    assert len(set(named)) == len(named)
    assert all(step.minutes > 0 and step.votes in VOTES for step in plan.steps)
    words = [plan.title, plan.summary, *(step.notes for step in plan.steps)]
    words += [part for step in plan.steps if step.kind == "talk" for part in (step.title, step.text)]
    assert all(set(part) == set(LANGUAGES) and len(set(part.values())) == len(LANGUAGES) for part in words)


@pytest.mark.parametrize(("slug", "lang"), list(zip(ready_made(), LANGUAGES, strict=True)))
def test_every_state_of_a_ready_made_plan_draws_on_every_screen(presenter, room_of, monkeypatch, slug, lang):
    monkeypatch.setattr(rehearsal, "PEOPLE", 2)
    room = room_of(*ready_made()[slug].steps, is_rehearsal=True)
    screens = [(presenter, at("console", room)), (presenter, at("projector", room)), (join(room), at("phone", room))]
    for place in route(room):
        go(room, place)
        assert {client.get(f"/{lang}{address[3:]}").status_code for client, address in screens} == {200}, place


def test_a_double_click_opens_one_room(presenter):
    start = reverse("workshops:start", args=[next(iter(ready_made()))])
    assert presenter.post(start, {"nonce": "a"}).url == presenter.post(start, {"nonce": "a"}).url
    presenter.post(start, {"nonce": "a", "rehearse": ""})
    assert list(Room.objects.order_by("pk").values_list("is_rehearsal", flat=True)) == [False, True]


def test_a_code_that_is_taken_is_drawn_again(room_of, monkeypatch):
    letters = iter("C" * 12 + "D" * 6)
    monkeypatch.setattr(rooms.secrets, "choice", lambda _alphabet: next(letters))
    assert [room_of().code, room_of().code] == ["CCCCCC", "DDDDDD"]


def form_of(plan, lang="en", **changes):
    """What the editor's page would send."""
    editor = Client(SERVER_NAME="127.0.0.1")
    editor.force_login(plan.host)
    page = editor.get(f"/{lang}/host/workshops/plans/{plan.pk}/").text
    fields = re.findall(r'<input [^>]*?name="([\w-]+)"[^>]*? value="([^"]*)"', page)
    fields += re.findall(r'<textarea name="([\w-]+)"[^>]*>(.*?)</textarea>', page, re.DOTALL)
    fields += re.findall(r'<select name="([\w-]+)">.*?value="(\w+)" selected', page, re.DOTALL)
    return {name: html.unescape(value) for name, value in fields} | changes


@pytest.fixture
def plan(presenter):
    presenter.post(reverse("workshops:new_plan"))
    return Plan.objects.get()


@pytest.fixture
def send(presenter, plan):
    return lambda form: presenter.post(reverse("workshops:edit_plan", args=[plan.pk]), form, follow=True)


def steps_of(plan):
    plan.refresh_from_db()
    return read_steps(plan.steps)


@pytest.mark.parametrize("lang", LANGUAGES)
@pytest.mark.parametrize("original", ready_made().values(), ids=ready_made())
def test_copying_saving_and_reordering_keep_every_language(presenter, original, lang):
    editor = presenter.post(f"/{lang}/host/workshops/plans/{original.slug}/copy/").url
    plan, (first, second, *rest) = Plan.objects.get(), original.steps
    assert steps_of(plan) == [first, second, *rest]
    presenter.post(editor, form_of(plan, lang, do="up:1", **{"step-0-notes": "Mine"}))
    assert steps_of(plan) == [second, replace(first, notes={**first.notes, lang: "Mine"}), *rest]


def test_words_in_one_language_stand_for_the_other_until_it_is_edited(presenter, plan, send):
    def save(lang, **changes):
        presenter.post(f"/{lang}/host/workshops/plans/{plan.pk}/", form_of(plan, lang, **changes))
        return [form_of(plan, each)["step-0-title"] for each in ("en", "it")]

    send(form_of(plan, do="add:"))
    assert save("it", **{"step-0-title": "Pausa"}) == ["Pausa", "Pausa"]
    assert save("en") == ["Pausa", "Pausa"]
    assert save("it", **{"step-0-title": "Pranzo"}) == ["Pranzo", "Pranzo"]
    assert save("en", **{"step-0-title": "Lunch"}) == ["Lunch", "Pranzo"]
    assert save("en", **{"step-0-title": ""}) == ["", "Pranzo"]


@pytest.mark.parametrize(("name", "args"), [("copy_plan", [next(iter(ready_made()))]), ("new_plan", [])])
def test_a_double_click_makes_one_plan_and_a_fresh_page_another(presenter, name, args):
    address = reverse(f"workshops:{name}", args=args)
    first, second, later = (presenter.post(address, {"nonce": nonce}).url for nonce in "aab")
    assert (first == second != later, Plan.objects.count()) == (True, 2)


def test_a_plan_deleted_twice_is_simply_gone(presenter, plan):
    address = reverse("workshops:delete_plan", args=[plan.pk])
    assert [presenter.post(address, follow=True).status_code for _click in range(2)] == [200, 200]
    assert not Plan.objects.exists()


def test_saving_a_plan_that_another_tab_deleted_loses_nothing(plan, send):
    send(form_of(plan, do="add:"))
    typed = form_of(plan, do="save", **{"step-0-notes": "Still wanted"})
    Plan.objects.all().delete()
    assert all("saved as a new one" in send(typed).text for _click in range(2))
    assert [step.said("notes") for step in steps_of(Plan.objects.get())] == ["Still wanted"]


def test_steps_are_added_once_reordered_and_removed_with_their_notes(plan, send):
    item = question_of().id
    for action in (f"add:{item}", f"add:{item}", "add:", "add:no.such-item", f"add:{load_course().assessment[0].id}"):
        send(form_of(plan, do=action))
    page = send(form_of(plan, do="up:1", **{"step-0-notes": "</textarea>\r\nAsk\0"}))
    assert [(step.item, step.said("notes")) for step in steps_of(plan)] == [("", ""), (item, "</textarea>\nAsk")]
    assert "&lt;/textarea&gt;" in page.text
    send(form_of(plan, do="remove:0"))
    assert [step.item for step in steps_of(plan)] == [item]


def test_a_form_sent_twice_acts_once_and_a_stale_tab_loses_nothing(plan, send):
    stale = form_of(plan, do="add:")
    assert [send(stale).status_code, send(stale).status_code, len(steps_of(plan))] == [200, 200, 1]
    page = send({**stale, "title": "Typed in the old tab"})
    assert (page.status_code, "Typed in the old tab" in page.text) == (409, True)
    assert Plan.objects.get().title != "Typed in the old tab"


@pytest.mark.parametrize("junk", ["", "-1", "9" * 50, "\0", "up:99", "remove:x", "after", "²"])
def test_junk_in_any_field_leaves_a_plan_that_runs(plan, send, junk):
    send(form_of(plan, do=f"add:{question_of().id}"))
    for field in ("do", "title", "step-0-minutes", "step-0-votes", "step-0-kind", "step-TOTAL_FORMS"):
        assert send(form_of(plan, **{field: junk})).status_code in (200, 400), field
    assert send(form_of(plan, do="start")).status_code == 200
    assert len(list(route(Room.objects.get()))) == 6


def test_a_field_out_of_range_is_marked_and_nothing_typed_is_lost(plan, send):
    send(form_of(plan, do="add:"))
    typed = form_of(plan, title="A new title", **{"step-0-minutes": 241, "step-0-notes": "New notes"})
    send(form_of(plan, title="From another tab"))
    page = send(typed)
    assert (page.status_code, page.text.count('aria-invalid="true"')) == (400, 1)
    assert all(words in page.text for words in ("A new title", "New notes", 'value="241"', "less than or equal to 240"))
    assert f'name="revision" value="{typed["revision"]}"' in page.text
    assert Plan.objects.get().title == "From another tab"


def test_notes_as_long_as_the_browser_allows_are_kept_whole(plan, send):
    send(form_of(plan, do="add:"))
    send(form_of(plan, **{"step-0-notes": "a\r\n" * 1999 + "bc"}))
    assert steps_of(plan)[0].said("notes") == "a\n" * 1999 + "bc"


def test_a_form_that_does_not_count_its_steps_is_refused_without_an_empty_editor(plan, send):
    send(form_of(plan, do="add:"))
    page = send({"title": "Old page", "revision": 2, "0-kind": "talk"})
    assert (page.status_code, 'name="revision"' in page.text, len(steps_of(plan))) == (400, False, 1)


def test_a_running_room_keeps_its_own_copy(presenter, plan, send):
    send(form_of(plan, do=f"add:{asking().item}"))
    send(form_of(plan, do="start"))
    send(form_of(plan, do="remove:0"))
    presenter.post(reverse("workshops:delete_plan", args=[plan.pk]))
    assert [step.item for step in read_steps(Room.objects.get().steps)] == ["", asking().item, ""]
