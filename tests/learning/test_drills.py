from collections import Counter
from random import Random

import pytest

from tests.learning.support import PARTIAL, answering, asked_in, entry
from tutorial.course import load_course
from tutorial.course.drills import choose_seed, drill, variations
from tutorial.learning.models import Attempt
from tutorial.learning.skills import drill_item
from tutorial.learning.study.weights import weights

pytestmark = pytest.mark.django_db


def shown(response, form="predict"):
    seed = int(asked_in(response)["seed"])
    return drill(form, seed), seed


@pytest.mark.parametrize("right", [True, False])
@pytest.mark.parametrize("form", ["predict", "find"])
def test_a_drill_survives_a_reload_is_marked_once_and_is_followed_by_another(client, form, right):
    address = f"/it/drills/?form={form}"
    posed, seed = shown(client.get(address), form)
    assert shown(client.get(address), form)[1] == seed
    marked = client.post(address, answering(posed.question, right, seed), follow=True)
    again = client.post(address, answering(posed.question, not right, seed), headers=PARTIAL)
    for reply in (marked, again):
        assert f'data-correct="{str(right).lower()}"' in reply.text
        assert str(posed.variation.why["it"].split("`")[0][:12]) in reply.text
    assert Attempt.objects.get().item == drill_item(posed.variation)
    assert shown(client.get(address), form)[1] != seed


@pytest.mark.parametrize("form", ["predict", "find"])
def test_nothing_in_the_page_gives_the_key_away(client, form):
    posed, seed = shown(client.get(f"/en/drills/?form={form}"), form)
    page = client.get(f"/en/drills/?form={form}&answered={seed}").text
    for tell in (
        posed.variation.name,
        posed.variation.rule,
        "data-outcome",
        "data-changed",
        "data-verdict",
        "data-correct",
    ):
        assert tell not in page


@pytest.mark.parametrize("form", ["predict", "find"])
def test_every_built_in_lesson_can_be_drilled_alone(client, form):
    for lesson in load_course().lessons:
        response = client.get("/en/drills/", {"form": form, "lesson": lesson.slug})
        assert shown(response, form)[0].variation.lesson == lesson.slug


def test_a_form_for_another_drill_or_half_an_answer_is_refused(client):
    posed, seed = shown(client.get("/en/drills/"))
    form = answering(posed.question, seed=seed)
    assert client.post("/en/drills/", {**form, "seed": seed + 1}).status_code == 409
    assert client.post("/en/drills/", {**form, "seed": "9" * 30}).status_code == 409
    assert client.post("/en/drills/", {**form, "cache": ""}).status_code == 400
    assert not Attempt.objects.exists()


def test_a_missed_kind_comes_up_more_and_fades_once_it_is_learned():
    variation = variations()["tools-reordered"]

    def share(*results):
        lines = [entry(drill_item(variation), right, activity="drill") for right in results]
        weight, random = weights(load_course(), lines), Random(0)
        drawn = Counter(choose_seed("predict", random, weight) % len(variations()) for _ in range(1000))
        return drawn[list(variations()).index(variation.name)]

    assert share(False) > 5 * share() > 5 * share(False, True, True, True)


def test_a_private_miss_does_not_steer_the_drills():
    variation = variations()["tools-reordered"]
    private = entry(drill_item(variation), False, activity="drill")._replace(withheld=True)
    assert weights(load_course(), [private])(variation) == weights(load_course(), [])(variation)
