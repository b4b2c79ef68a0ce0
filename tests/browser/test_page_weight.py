import pytest

from tutorial.course import load_course
from tutorial.learning.outline import steps
from tutorial.words import LANGUAGES

BUDGET = 55_000  # bytes of gzipped HTML, CSS and JavaScript


@pytest.mark.parametrize("exercise", [False, True], ids=["reading", "exercise"])
def test_the_heaviest_lesson_page_is_within_its_budget_on_a_cold_visit(page, client, exercise):
    addresses = [
        step.url.replace("/en/", f"/{language}/")
        for lesson in load_course().lessons
        for step in steps(lesson)
        for language in LANGUAGES
        if (step.task == "exercise") == exercise
    ]

    def sent_bytes(address):
        return len(client.get(address, headers={"Accept-Encoding": "gzip"}).getvalue())

    # Pages of one layout load the same files, so the largest HTML makes the heaviest page.
    heaviest = max(addresses, key=sent_bytes)
    responses = []
    page.on("response", lambda response: responses.append(response))
    page.goto(heaviest, wait_until="networkidle")
    sizes = {
        response.url: sent_bytes(response.url)
        for response in responses
        if response.request.resource_type not in ("font", "image") and not response.url.endswith(".svg")
    }
    print(f"{heaviest}: {sum(sizes.values())} bytes")
    assert len(sizes) > 3
    assert sum(sizes.values()) <= BUDGET, sizes
