"""A cohort as spreadsheets: one row a person, or one row an answer."""

from collections.abc import Iterator
from itertools import chain

from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.utils.translation import pgettext
from django.views.decorators.http import require_safe

from tutorial.learning.content import current_course
from tutorial.learning.skills import skill_of
from tutorial.people.hosts import host_required
from tutorial.site.language import language
from tutorial.site.spreadsheets import csv_response
from tutorial.teams import words
from tutorial.teams.access import own_cohort
from tutorial.teams.cells import first_attempts
from tutorial.teams.grid import Grid
from tutorial.teams.members import by_name
from tutorial.teams.models import Cohort


@host_required
@require_safe
def people(request: HttpRequest, host: User, pk: int) -> HttpResponse:
    cohort = own_cohort(host, pk)
    return csv_response(f"{slugify(cohort.name) or 'cohort'}-people.csv", _people(cohort, language()))


@host_required
@require_safe
def answers(request: HttpRequest, host: User, pk: int) -> HttpResponse:
    cohort = own_cohort(host, pk)
    return csv_response(f"{slugify(cohort.name) or 'cohort'}-answers.csv", _answers(cohort, language()))


def _people(cohort: Cohort, lang: str) -> Iterator[list[object]]:
    grid, states, statuses = Grid(cohort), words.states(), words.statuses()
    yield [
        pgettext("cohort", "Name"),
        pgettext("cohort", "Status"),
        _("Joined on"),
        _("Quizzes and exercises left"),
        _("First attempts"),
        _("First attempts right without help"),
        *(skill.title.plain(lang) for skill in grid.skills),
        *(words.title(lab, lang) for lab in grid.labs),
        *(_("Placement: %(lesson)s") % {"lesson": lesson.title.plain(lang)} for lesson in grid.placed),
    ]
    for person in grid.people:
        cells = person.cells.values()
        yield [
            person.name,
            statuses[person.status],
            person.enrolment.created_at.date().isoformat(),
            len(person.to_do),
            sum(cell.tried for cell in cells),
            sum(cell.right for cell in cells),
            *(states[cell.state] for cell in cells),
            *(words.lab_result(person.labs.get(lab.id), person.enrolment) for lab in grid.labs),
            *(words.placing(person.may_skip.get(lesson.slug)) for lesson in grid.placed),
        ]


def _answers(cohort: Cohort, lang: str) -> Iterator[list[object]]:
    course = current_course()
    yield [
        pgettext("cohort", "Name"),
        _("Time (UTC)"),
        pgettext("cohort", "Lesson"),
        pgettext("cohort", "Skill"),
        pgettext("cohort", "Item"),
        pgettext("cohort", "Activity"),
        _("First attempt"),
        pgettext("cohort", "Result"),
    ]
    named = by_name(cohort.group.enrolments.all())
    records = cohort.answers()
    rows = list(chain.from_iterable(records.values()))
    skills = {item: skill_of(course, item) for item in {row.item for row in rows}}
    titles = {item: skill.title.plain(lang) for item, skill in skills.items() if skill}
    examples = {(row.kind, row.correct, row.help): row for row in rows}
    results = {sort: words.result(row) for sort, row in examples.items()}
    for enrolment, name in named:
        own = records.get(enrolment.learner_id, [])
        first = {row.pk for row in first_attempts(own)}
        for row in own:
            result = results[row.kind, row.correct, row.help]
            yield [
                name,
                row.time[:19],
                row.lesson,
                titles.get(row.item),
                row.item,
                row.activity,
                int(row.pk in first),
                result,
            ]
