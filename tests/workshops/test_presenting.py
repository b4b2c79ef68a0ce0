import csv
import io

import pytest

from tests.learning.support import first_lesson
from tests.workshops.support import asking, at, everything, exercise, go, join, repairing, route, submit, vote, walking
from tutorial.builder.draft import Draft
from tutorial.learning.models import Attempt
from tutorial.people.models import Learner
from tutorial.workshops import rehearsal, repairs, results, rooms
from tutorial.workshops.models import Repair, Room
from tutorial.workshops.plans import PlanStep
from tutorial.workshops.states import RoomState


def table(presenter, room):
    return list(csv.reader(io.StringIO(presenter.get(at("export", room)).content.decode("utf-8-sig"))))


def test_next_goes_through_every_planned_phase_and_asks_the_opening_question_again(room_of):
    room = room_of(asking("choose", "before"), walking(), asking("point"), asking("order", "once"), repairing())
    beats = [f"2.{number}" for number in range(1, len(first_lesson().walkthroughs[0].steps) + 1)]
    assert list(route(room)) == [
        *["0.show", "1.vote1", *beats, "3.vote1", "3.discuss", "3.vote2", "3.reveal", "4.vote1", "4.reveal"],
        *["5.work", "5.reveal", "6.vote2", "6.reveal", "7.show"],
    ]


def test_the_presenter_may_add_or_drop_a_second_vote_but_not_reveal_an_opening_question(room_of):
    room = room_of(asking("choose", "once"), asking("point"), asking("order", "before"))
    assert (RoomState(room, "1").alternative.place, RoomState(room, "1.discuss").onward.place) == (
        "1.discuss",
        "1.vote2",
    )
    assert RoomState(room, "2").alternative.place == "2.reveal"
    assert (RoomState(room, "3").alternative, RoomState(room, "3.reveal").place) == (None, "3.vote1")


def test_going_back_never_reveals_an_answer_that_was_not_shown(room_of):
    room = room_of(asking(), repairing(), walking())
    go(room, "3")
    assert RoomState(room).back.place == "2.work"
    assert RoomState(room, "2").back.place == "1.vote1"
    go(room, "1.reveal")
    go(room, "2")
    assert RoomState(room).back.place == "1.reveal"


@pytest.mark.parametrize(
    ("item", "requests"),
    [("untrusted-text.which-stays", 1), ("gateways.point-stamped", 2), ("preserved-thinking.predict-tool-order", 2)],
)
def test_the_projector_leaves_out_an_earlier_request_that_tells_nothing(presenter, room_of, item, requests):
    room = room_of(PlanStep("question", item))
    go(room, "1.vote1")
    assert presenter.get(at("projector", room)).text.count('class="strip-rows"') == requests


def test_a_repeated_or_stale_move_skips_nothing(presenter, room_of):
    room = room_of(asking())
    stale = Room.objects.get()
    for target in ("1.vote1", "1.vote1", "1.reveal"):
        presenter.post(at("move", room), {"from": "0.show", "to": target})
    rooms.move(stale, "0.show", RoomState(stale, "2"))
    assert Room.objects.values_list("place", "version").get() == ("1.vote1", 2)


@pytest.mark.parametrize(("target", "status"), [("99", 404), ("-1", 404), ("x", 404), ("\0", 400), ("", 400)])
def test_a_move_to_nowhere_is_refused(presenter, room_of, target, status):
    assert presenter.post(at("move", room_of()), {"from": "0.show", "to": target}).status_code == status


def test_a_screen_is_sent_again_only_when_it_has_changed(presenter, room_of):
    room = room_of(asking())
    go(room, "1.vote1")
    phone = join(room)
    seen = presenter.get(at("console", room))["Room-Version"]
    assert presenter.get(at("console", room), {"seen": seen}).status_code == 204
    vote(phone, room)
    assert 'data-count="answers">1 ' in presenter.get(at("console", room), {"seen": seen}).text


@pytest.mark.parametrize("kind", ["question", "walkthrough", "repair"])
def test_vanished_content_breaks_no_screen(presenter, room_of, kind):
    room = room_of(PlanStep(kind, "gone.for-good", 3, "before"))
    phone = join(room)
    Room.objects.update(place="1.reveal")
    room.refresh_from_db()
    assert "no longer in the course" in presenter.get(at("console", room)).text
    for place in route(room):
        go(room, place)
        pages = [presenter.get(at(name, room)) for name in ("projector", "export")] + [phone.get(at("phone", room))]
        assert {page.status_code for page in pages} == {200}


def test_a_repair_round_counts_broken_rules_and_projects_an_attempt_without_its_name(presenter, room_of):
    room, starter = room_of(repairing()), exercise().starter
    go(room, "1.work")
    own = starter.with_body(messages=[{"role": "user", "content": "A line of my own \ud83d\0"}, *starter.messages[1:]])
    for name, scenario in (("Ada", own), ("Bea", starter), ("Cy", exercise().solution)):
        assert submit(join(room, name), room, scenario.request).status_code == 200
    standing = repairs.standing(room, exercise())
    assert (standing.repaired, standing.working) == (1, 2)
    assert (standing.broken[0][0].id, standing.broken[0][1]) == (starter.result.findings[0].rule, 2)
    presenter.post(at("spotlight", room), {"repair": Repair.objects.get(seat__name="Ada").pk})
    for screen in ("projector", "console"):
        page = presenter.get(at(screen, room)).text
        assert "A line of my own" in page
        assert "Ada" not in page
    go(room, "1.reveal")
    assert "A line of my own" not in presenter.get(at("projector", room)).text


def test_a_draft_that_missed_a_goal_since_edited_is_not_listed_as_repaired(presenter, room_of):
    room = room_of(repairing())
    go(room, "1.work")
    submit(join(room), room, exercise().starter.request)
    Repair.objects.update(unmet_goals="0ld60a15")
    assert "A goal that has been edited since" in presenter.get(at("console", room)).text


def test_a_pass_counts_once_outlasts_later_edits_and_cannot_come_after_the_solution(room_of):
    room = room_of(repairing())
    go(room, "1.work")
    phone, late = join(room), join(room)
    for scenario in (exercise().solution, exercise().solution, exercise().starter):
        assert exercise().explanation.inline("en") not in submit(phone, room, scenario.request).text
    go(room, "1.reveal")
    assert submit(late, room, exercise().solution.request).status_code == 409
    assert (repairs.standing(room, exercise()).repaired, Attempt.objects.count()) == (1, 1)


@pytest.fixture
def ended(room_of):
    room = room_of(asking(votes="before"))
    gained, kept, left = (join(room, name) for name in ("=Gained", "Kept", "Left"))
    go(room, "1.vote1")
    vote(gained, room, right=False), vote(kept, room), vote(left, room, right=False)
    go(room, "2.vote2")
    vote(gained, room), vote(kept, room)
    go(room, "3")
    return room, gained


def test_before_and_after_compares_the_same_people(ended):
    (found,) = results.comparisons(ended[0], results.marks_in(ended[0]))
    assert (found.total.pairs, found.total.before, found.total.after) == (2, 50, 100)


def test_the_csv_has_a_row_for_each_person(presenter, ended):
    header, *rows = table(presenter, ended[0])
    assert [cell.rpartition("[")[2] for cell in header[2:]] == ["At the start]", "At the end]"]
    assert rows == [["'=Gained", "0", "0", "1"], ["Kept", "0", "1", "1"], ["Left", "0", "0", ""]]


def test_the_end_offers_a_file_on_a_laptop_and_a_link_on_a_server_that_stays(ended, settings):
    room, phone = ended
    token = phone.cookies["midturn_learner"].value
    page = phone.get(at("phone", room)).text
    assert ("Save my progress as a file" in page, token in page) == (True, False)
    settings.PUBLIC_URL = "https://learn.example.com"
    assert token in phone.get(at("phone", room)).text


def test_deleting_a_room_keeps_peoples_progress(presenter, ended):
    room, phone = ended
    presenter.post(at("delete", room))
    assert (Room.objects.count(), Learner.objects.count(), Attempt.objects.count()) == (0, 3, 5)
    assert phone.get(at("poll", room), {"seen": room.version}).status_code == 410


def test_a_rehearsal_is_marked_kept_apart_and_leaves_nothing_behind(presenter, room_of):
    real, room = room_of(asking()), room_of(asking(), is_rehearsal=True)
    phone = join(room, "Trainer")
    for each in (real, room):
        go(each, "1.vote1")
    vote(phone, room)
    assert all("simulated participants" in presenter.get(at(name, room)).text for name in ("console", "projector"))
    assert [row[1] for row in table(presenter, room)[1:] if row[2]] == ["1"] * rehearsal.PEOPLE + ["0"]
    assert table(presenter, real)[1:] == []
    presenter.post(at("delete", room))
    assert (Learner.objects.count(), Attempt.objects.count()) == (1, 1)


@pytest.mark.parametrize("how", ["removed", "record deleted", "someone else removed"])
def test_a_draft_leaves_the_projector_with_its_author(presenter, room_of, how):
    room, starter = room_of(repairing()), exercise().starter
    go(room, "1.work")
    phone, _other = join(room, "Ada"), join(room, "Bea")
    submit(phone, room, starter.with_body(messages=[{"role": "user", "content": "A line of my own"}]).request)
    presenter.post(at("spotlight", room), {"repair": Repair.objects.get().pk})
    submit(phone, room, starter.request)
    seen = presenter.get(at("projector", room))["Room-Version"]
    if how == "record deleted":
        phone.post("/en/me/delete/")
    else:
        presenter.post(at("remove", room), {"seat": room.seats.get(name="Ada" if how == "removed" else "Bea").pk})
    for screen in ("projector", "console"):
        page = presenter.get(at(screen, room), {"seen": seen})
        assert (page.status_code, "A line of my own" in page.text) == (200, how == "someone else removed")


@pytest.mark.parametrize("then", ["stays out", "comes back", "comes back and edits", "joins it to an earlier seat"])
def test_the_console_and_the_csv_agree_on_someone_who_repaired_and_lost_their_seat(presenter, room_of, then):
    room = room_of(repairing())
    go(room, "1.work")
    earlier, phone = join(room, "Ada"), join(room, "Bea")
    submit(earlier, room, exercise().starter.request)
    submit(phone, room, exercise().solution.request)
    if then == "joins it to an earlier seat":
        phone.post(f"/en/me/link/{earlier.cookies['midturn_learner'].value}/")
    else:
        presenter.post(at("remove", room), {"seat": room.seats.get(name="Bea").pk})
    if then.startswith("comes back"):
        join(room, "Bea", phone)
    if then.endswith("edits"):
        submit(phone, room, exercise().starter.request)
    cells, standing = [row[2] for row in table(presenter, room)[1:]], repairs.standing(room, exercise())
    assert (standing.repaired, standing.working) == (cells.count("1"), cells.count("0"))
    assert standing.repaired == (then != "stays out")


def test_a_room_deleted_twice_is_simply_gone(presenter, room_of):
    room = room_of(is_rehearsal=True)
    assert [presenter.post(at("delete", room), follow=True).status_code for _click in range(2)] == [200, 200]
    assert not Room.objects.exists()


def test_a_repair_that_comes_after_its_round_is_handed_back_unless_the_room_has_it(room_of):
    room, starter, solution = room_of(repairing()), exercise().starter.request, exercise().solution.request
    go(room, "1.work")
    stuck, done = join(room), join(room)
    submit(stuck, room, starter), submit(done, room, solution)
    go(room, "2")
    before = everything()
    assert [submit(phone, room, starter).status_code for phone in (stuck, done)] == [204, 204]
    late = submit(stuck, room, solution)
    assert (late.status_code, "Your last edits were not counted" in late.text) == (409, True)
    assert Draft.of_scenario(exercise().solution).sandbox_url() in late.text
    assert everything() == before


def test_the_roster_and_the_csv_sort_names_whatever_their_accents(presenter, room_of):
    room, names = room_of(), ["Ada", "Élodie", "Łukasz", "Zoe"]
    for name in reversed(names):
        join(room, name)
    assert [row[0] for row in table(presenter, room)[1:]] == names
    assert sorted(names, key=presenter.get(at("roster", room)).text.index) == names
