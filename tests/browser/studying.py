"""Setting a learner up, and answering without JavaScript."""

import re
from datetime import timedelta

from django.utils import timezone

from tests.learning.support import answer_to, answering
from tutorial.learning.attempts import record
from tutorial.people.learners import COOKIE
from tutorial.people.models import Learner

PHONE = {"viewport": {"width": 390, "height": 844}}


def missed_yesterday(*items):
    learner = Learner.objects.create()
    for item in items:
        record(learner, answer_to(item, correct=False))
    learner.attempts.update(created_at=timezone.now() - timedelta(days=1))
    return learner


def browser_of(learner, new_context, live_server, **options):
    context = new_context(**options)
    context.add_cookies([{"name": COOKIE, "value": learner.token, "url": live_server.url}])
    return context.new_page()


def click_answer(page, question):
    """Give the right answer with the form's own controls."""
    fields = answering(question, seed=int(page.locator("[name=seed]").input_value()))
    for name in fields.keys() - {"item", "version", "seed"}:
        if question.kind == "order":
            page.locator(f"[name={name}]").select_option(str(fields[name]))
        else:
            page.locator(f"[name={name}][value='{fields[name]}']").check()
    page.locator(".question-foot button").click()


def printed_pages(page, paper):
    return len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper)))
