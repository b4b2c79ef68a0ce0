"""How far a learner has come on the 15-minute path."""

from dataclasses import dataclass

from tutorial.course import Course
from tutorial.course.short_path import ShortPath, short_path
from tutorial.learning.outline import LabStep, LessonStep, short_steps
from tutorial.learning.progress import Progress


@dataclass(frozen=True)
class ShortProgress:
    path: ShortPath
    steps: list[tuple[LessonStep | LabStep, bool]]  # each with whether it is done
    holds_all_work: bool  # whether they have done nothing in the lessons beyond it

    @classmethod
    def of(cls, course: Course, progress: Progress) -> "ShortProgress | None":
        path = short_path(course)
        if not path:
            return None
        route = short_steps(path.lesson)
        own = {step.id for step in route} | {item.id for page in path.pages for item in page.items}
        elsewhere = (entry for entry in progress.entries if entry.item not in own)
        at_home = course.home_exercise and course.home_exercise.id
        steps = [(step, progress.is_done(step)) for step in route]
        return cls(path, steps, all(entry.item == at_home for entry in elsewhere))

    @property
    def done(self) -> int:
        return sum(is_done for _, is_done in self.steps)

    @property
    def next_step(self) -> LessonStep | LabStep | None:
        return next((step for step, is_done in self.steps if not is_done), None)
