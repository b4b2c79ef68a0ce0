"""Doing a lab as the browser would, with the Python runner in place of its worker."""

import json

from django.urls import reverse

from tests.learning.support import PARTIAL, first_lesson, naming
from tutorial.labs.runner import run_code


def lab():
    return first_lesson().labs[0]


def page_of(each=None, language="en"):
    each = each or lab()
    return f"/{language}/lessons/{each.lesson}/labs/{each.name}/"


def lab_address(name):
    return reverse(f"learning:lab_{name}", args=[lab().id])


def next_round(client, code, address=None, **fields):
    """The form that answers the first round."""
    form = {**naming(lab()), "language": "python", "code": code, **fields}
    step = client.post(address or lab_address("run"), form).json()
    return form | {"ticket": step["ticket"], "outcomes": run_code(code, json.dumps(step["job"]))}


def run(client, code, address=None, **fields):
    """The last reply."""
    form = next_round(client, code, address, **fields)
    while "ticket" in (step := client.post(address or lab_address("run"), form).json()):
        form |= {"ticket": step["ticket"], "outcomes": run_code(code, json.dumps(step["job"]))}
    return step


def solve(client, address=None, **fields):
    return run(client, lab().solution["python"], address, **fields)


def ask_for_help(client, times=1):
    for number in range(1, times + 1):
        response = client.post(lab_address("help"), {**naming(lab()), "help": number}, headers=PARTIAL)
    return response


def setup_in(response):
    return json.loads(response.text.partition('id="lab-setup">')[2].partition("</script>")[0])
