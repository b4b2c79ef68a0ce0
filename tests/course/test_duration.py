from dataclasses import replace
from pathlib import Path

from tutorial.course import Text, duration, load_course
from tutorial.course.loading import read_course
from tutorial.course.parts import CheckPart, ExercisePart, ProsePart, QuizPart
from tutorial.course.short_path import plan, short_path


def prose(words):
    return ProsePart(Text.same("word " * words))


def test_words_questions_and_repairs_add_up():
    lesson = load_course().lessons[0]
    assert [duration.minutes([prose(words)]) for words in (0, 200, 201, 2000)] == [0, 1, 2, 10]
    assert duration.minutes([CheckPart(lesson.questions[0])] * 4) == duration.minutes([QuizPart(4)]) == 3
    assert duration.minutes([ExercisePart(lesson.exercises[0])] * 2) > 5


def test_a_lab_is_stated_apart_and_grows_with_the_code_to_write():
    lesson = load_course().lessons[0]
    assert replace(lesson, labs=()).minutes == lesson.minutes
    assert replace(lesson, labs=()).lab_minutes == 0
    lab = lesson.labs[0]
    longer = replace(lab, solution={"python": lab.solution["python"] + "more()\n# a comment\n" * 8})
    assert duration.minutes([longer]) == duration.minutes([lab]) + 2


def test_a_teams_own_figure_wins_and_an_optional_page_is_left_out(team):
    def minutes():
        return read_course([team.root]).lessons[-1].minutes

    before, pages = minutes(), (team.folder / "pages.en.md").read_text(encoding="utf-8")
    team.write("pages.en.md", f"{pages}\n# Rare {{#rare}}\n\n{'word ' * 2000}")
    assert minutes() == before + 10
    team.edit("pages.en.md", "{#rare}", "{#rare optional}")
    assert minutes() == before
    team.edit("lesson.toml", "title", "minutes = 77\ntitle")
    assert minutes() == 77


def test_the_short_path_has_all_that_it_names_and_takes_about_fifteen_minutes():
    path = short_path(load_course())
    assert [page.slug for page in path.pages] == plan().pages
    assert [lab.name for lab in path.labs] == [plan().lab]
    kinds = [part.kind for page in path.pages for part in page.parts("en")]
    assert (kinds.count("exercise"), kinds.count("quiz")) == (1, 0)
    assert not any(page.optional for page in path.pages)
    assert path.lesson.page(path.last.slug) is None
    assert 13 <= path.minutes <= 17


def test_the_manual_gives_the_real_rates():
    manual = (Path(__file__).parents[2] / "docs" / "learning.md").read_text(encoding="utf-8")
    table = manual.partition("## Stated minutes")[2].partition("\n## ")[0]
    assert [name for name, rate in vars(duration).items() if name.isupper() and f" {rate} " not in table] == []
