"""How long content takes. Every rate here is an assumption: no learner was timed. docs/learning.md lists them."""

from collections.abc import Iterable
from math import ceil

from tutorial.course import parts
from tutorial.course.labs import Lab
from tutorial.course.text import Text

WORDS_A_MINUTE = 200
# In seconds. A question, a card or a pair of wordings includes reading it and its explanation.
QUESTION = 45
CARD = 15
WORDING_PAIR = 20
LISTING = 15  # a drawn request or a piece of code
REPAIR = 150
OWN_REQUEST = 60  # pasting one that is at hand, and reading its verdicts
LAB = 120  # running the code and reading its failures
LINE_READ = 3  # for each line of a lab's starter
LINE_WRITTEN = 15  # for each line of its solution that the starter lacks


def minutes(content: Iterable[parts.Part | Lab], own_requests: int = 0) -> int:
    """Rounded up. Pass the English parts, so that both languages state one figure."""
    return ceil((sum(map(_seconds, content)) + OWN_REQUEST * own_requests) / 60)


def _seconds(each: parts.Part | Lab) -> float:
    match each:
        case parts.ProsePart():
            return _reading(each.text)
        case parts.ExamplePart() | parts.CodePart():
            return LISTING + _reading(each.caption)
        case parts.WalkthroughPart():
            return sum(LISTING + _reading(step.text) for step in each.walkthrough.steps)
        case parts.CardsPart():
            return CARD * len(each.cards)
        case parts.FramingPart():
            return WORDING_PAIR * len(each.pairs)
        case parts.CheckPart():
            return QUESTION
        case parts.QuizPart():
            return QUESTION * each.length
        case parts.ExercisePart():
            return REPAIR + _reading(each.exercise.brief, each.exercise.explanation)
        case parts.TakeawaysPart():
            return _reading(*each.takeaways)
        case parts.SourcesPart():
            return 0
        case Lab():
            return LAB + _coding(each) + _reading(each.brief, each.explanation)


def _reading(*texts: Text | None) -> float:
    return sum(len(text.source("en").split()) for text in texts if text) * 60 / WORDS_A_MINUTE


def _coding(lab: Lab) -> int:
    """In the lab's first programming language, leaving out comments."""
    syntax = next(iter(lab.solution))
    starter, solution = _lines(lab.starter[syntax]), _lines(lab.solution[syntax])
    return LINE_READ * len(starter) + LINE_WRITTEN * sum(line not in starter for line in solution)


def _lines(code: str) -> list[str]:
    return [line for line in map(str.strip, code.splitlines()) if line and not line.startswith(("#", "//"))]
