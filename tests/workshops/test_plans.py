import pytest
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


def form_of(plan, **changes):
    """What the editor's page would send."""
    plan.refresh_from_db()
    fields = {"title": plan.title, "revision": plan.revision}
    fields |= dict.fromkeys(["step-TOTAL_FORMS", "step-INITIAL_FORMS"], len(plan.steps))
    for place, step in enumerate(read_steps(plan.steps)):
        fields |= {f"step-{place}-{name}": getattr(step, name) for name in ("kind", "item", "minutes", "votes")}
        fields |= {f"step-{place}-{name}": step.said(name) for name in ("title", "text", "notes")}
    return fields | changes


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


def test_a_copy_is_the_hosts_own_in_the_pages_language(presenter):
    original = next(iter(ready_made().values()))
    assert presenter.post(f"/it/host/workshops/plans/{original.slug}/copy/", follow=True).status_code == 200
    assert [step.notes for step in steps_of(Plan.objects.get())] == [
        {"it": step.notes["it"]} for step in original.steps
    ]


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
