"""Lessons as typed values: loading, rendering, marking and validation. Needs no Django."""

from tutorial.course.exercises import Exercise, Goal, GoalResult, Grade, grade
from tutorial.course.items import Card, FramingPair, Item, Skill, Walkthrough, WalkthroughStep
from tutorial.course.labs import Lab
from tutorial.course.loading import load_course
from tutorial.course.markup import highlight
from tutorial.course.model import Course, Lesson, Page, Problem
from tutorial.course.parts import Part, Source
from tutorial.course.questions import Choice, Group, Mark, Option, Question, Reason, Shown
from tutorial.course.scenario import Scenario
from tutorial.course.text import Text
from tutorial.course.validation import problems

__all__ = [
    "Card",
    "Choice",
    "Course",
    "Exercise",
    "FramingPair",
    "Goal",
    "GoalResult",
    "Grade",
    "Group",
    "Item",
    "Lab",
    "Lesson",
    "Mark",
    "Option",
    "Page",
    "Part",
    "Problem",
    "Question",
    "Reason",
    "Scenario",
    "Shown",
    "Skill",
    "Source",
    "Text",
    "Walkthrough",
    "WalkthroughStep",
    "grade",
    "highlight",
    "load_course",
    "problems",
]
