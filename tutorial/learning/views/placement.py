"""The placement test: one question at a time, and then its suggestions."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from tutorial.course.placement import placement_questions
from tutorial.learning import questions
from tutorial.learning.attempts import Answer, record
from tutorial.learning.content import current_course
from tutorial.learning.forms import PlacementForm, already_answered, sent_answer, sent_item, stale
from tutorial.learning.history import placement_answers
from tutorial.learning.models import Activity, Kind
from tutorial.learning.outline import quiz_step
from tutorial.learning.paths import paths_of
from tutorial.learning.placement import placings
from tutorial.people.learners import ensure_learner, learner_token, remembers_learner
from tutorial.site.forms import cleaned


@require_http_methods(["GET", "HEAD", "POST"])
@remembers_learner
def test(request: HttpRequest) -> HttpResponse:
    course, token = current_course(), learner_token(request)
    answers, paper = placement_answers(token), placement_questions(course)
    placed = placings(course, [entry for entry in answers if not entry.withheld])
    left = [question for placing in placed for question in placing.open]
    if request.method == "POST":
        question = sent_item(request.POST, paper)
        if cleaned(PlacementForm(request.POST), stale)["unknown"]:
            answer = Answer.to(question, Kind.QUESTION, False, "")
        else:
            answer = sent_answer(request.POST, question)
        earlier = [entry.answer for entry in answers if entry.item == question.id]
        if question in left:
            record(ensure_learner(request), answer, activity=Activity.PLACEMENT, occasion=f"after {len(earlier)}")
        elif answer.given not in earlier:
            raise already_answered()
        return redirect("learning:placement")
    if not left:
        context = {"placings": placed, "quiz_step": quiz_step, "paths": paths_of(token)}
        return render(request, "learning/placement/result.html", context)
    posed, place = questions.pose(left[0], questions.shuffle_seed(request)), len(paper) - len(left) + 1
    return render(request, "learning/placement/question.html", {"posed": posed, "place": place, "count": len(paper)})
