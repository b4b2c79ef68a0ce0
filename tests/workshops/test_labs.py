import json
import re

import pytest

from tests.learning.labs import lab, next_round, page_of, run, solve
from tests.learning.support import naming
from tests.workshops.support import SCRIPT, at, everything, go, join, route
from tutorial.learning.models import Attempt
from tutorial.workshops import labs, plans, results
from tutorial.workshops.models import Repair

STEP = plans.PlanStep("lab", lab().id, 15)


@pytest.fixture
def room(room_of):
    room = room_of(STEP)
    go(room, "1.work")
    return room


def address(room):
    return at("run_lab", room, lab().id)


def test_a_lab_can_be_added_to_a_plan():
    steps = []
    plans.change(steps, f"add:{lab().id}")
    assert steps == [STEP]


def test_the_console_groups_the_room_by_unmet_goal(room, presenter):
    for name in ("Ada", "Bo"):
        run(join(room, name), lab().starter["python"], address(room))
    solve(join(room, "Cy"), address(room))
    looping = {**naming(lab()), "language": "python", "halt": json.dumps({"kind": "overrun"})}
    join(room, "Di").post(address(room), looping)
    join(room, "Ed")
    console = presenter.get(at("console", room)).text
    counts = dict(re.findall(r'data-goal="(.*?)"><b class="figures">(\d+)', console))
    assert (counts["accepted"], counts[labs.STOPPED], "runs" in counts) == ("2", "1", False)
    assert 'data-count="repaired">1 <small>/ 5' in console
    assert [row[2] for row in list(results.table(room))[1:]] == [0, 0, 1, 0, None]
    assert not Repair.objects.exclude(request="").exists()


def test_a_pass_stands_and_counts_in_the_learners_own_progress(room):
    phone = join(room)
    run(phone, lab().starter["python"], address(room))
    solve(phone, address(room))
    run(phone, lab().starter["python"], address(room))
    assert labs.standing(room, lab()) == labs.Standing(working=0, repaired=1, unmet=[])
    assert Attempt.objects.get().answer["code"] == lab().solution["python"]
    assert "You passed this lab in a workshop." in phone.get(page_of()).text


def test_the_solution_waits_for_the_reveal_and_a_late_run_does_not_count(room):
    phone = join(room)
    page = phone.get(at("phone", room)).text
    assert ('id="lab-editor"' in page, "code-diff" in page, 'name="help"' in page) == (True, False, False)
    late = next_round(phone, lab().solution["python"], address(room))
    go(room, "1.reveal")
    before, response = everything(), phone.post(address(room), late, headers=SCRIPT)
    assert (response.status_code, "This run was not counted" in response.text, everything()) == (409, True, before)
    assert "code-diff" in phone.get(at("phone", room)).text


def test_a_rehearsal_goes_through_a_lab(room_of, presenter):
    room = room_of(STEP, is_rehearsal=True)
    for place in list(route(room))[1:]:
        go(room, place)
        assert {presenter.get(at(screen, room)).status_code for screen in ("console", "projector")} == {200}
    standing = labs.standing(room, lab())
    assert standing.working + standing.repaired == room.seats.count()
