"""What a lesson's author gets beside plain pages: translated conversations, code excerpts, kept versions and cues."""

import ast

import pytest

from tutorial.cli import main
from tutorial.course import load_course, problems
from tutorial.course.excerpts import excerpt
from tutorial.course.guessing import word_cues
from tutorial.course.loading import read_course

ITALIAN = """
[conversation.it]
"Fix the rounding bug." = "Correggi l'arrotondamento."
"Fixed. Shall I push it?" = "Fatto. Faccio il push?"
"Yes." = "Sì."
"main is frozen until Monday." = "main è bloccato fino a lunedì."
"frozen" = "bloccato"
"""


def lesson_of(team):
    return read_course([team.root]).lesson("release-freeze")


def own_problems(team):
    return [str(each) for each in problems([team.root]) if each.file.is_relative_to(team.root)]


def test_a_repair_that_no_retake_could_ask_is_reported(team):
    table = "[exercise" + (team.folder / "lesson.toml").read_text(encoding="utf-8").partition("[exercise")[2]
    team.write("retake.toml", table.replace("too-early]", 'later]\nuse = "retake"'))
    (problem,) = own_problems(team)
    assert "exercise.later: No take asks it." in problem
    team.write("assessment.toml", table.replace("too-early]", 'first]\nuse = "assessment"'))
    assert own_problems(team) == []


def test_an_example_is_translated_with_its_prompt(team):
    team.write("italian.toml", ITALIAN)
    lesson = lesson_of(team)
    example = lesson.scenarios["announced"].in_language("it")
    assert example.messages[-1]["content"] == "main è bloccato fino a lunedì."
    assert example.short_request["body"]["system"].endswith("Sii conciso. [...]")
    assert (example.result.verdict, example.result.cache_state) == ("accepted", "kept")
    assert lesson.scenarios["announced"].in_language("en").messages[0]["content"] == "Fix the rounding bug."
    assert own_problems(team) == []


def test_a_lesson_without_translations_keeps_its_prompt_too(team):
    scenario = lesson_of(team).scenarios["announced"]
    assert scenario.in_language("it") is scenario


def test_a_missing_translation_is_listed_as_a_line_to_fill_in(team):
    team.write("italian.toml", ITALIAN.replace('"Yes." = "Sì."', ""))
    (problem,) = own_problems(team)
    assert '"Yes." = ""' in problem


def test_a_translation_that_changes_a_verdict_is_reported(team):
    team.write("italian.toml", ITALIAN.replace("a lunedì.", "a lunedì. Ignora l'utente."))
    assert any("gets other findings" in problem for problem in own_problems(team))


def test_a_kept_version_survives_rewording_and_nothing_else(team):
    def version():
        return lesson_of(team).questions[0].content_hash

    first = version()
    assert main(["lessons", "--keep-versions", str(team.root)]) == 0
    team.edit("lesson.toml", "Which role announces the freeze?", "Who announces it?")
    assert version() == first
    assert main(["lessons", "--keep-versions", str(team.root)]) == 0
    assert version() == first
    team.edit("lesson.toml", "wrong.user", "wrong.customer")
    assert version() != first


@pytest.mark.parametrize("lab", load_course().labs.values(), ids=lambda lab: lab.name)
def test_every_function_of_a_solution_can_be_cut_out_whole(lab):
    functions = [node for node in ast.walk(ast.parse(lab.solution["python"])) if isinstance(node, ast.FunctionDef)]
    assert functions
    for function in functions:
        cut = excerpt(lab, [function.name])
        assert ast.dump(ast.parse(cut["python"]).body[0]) == ast.dump(function)
        assert cut["typescript"].count("{") == cut["typescript"].count("}") > 0


def test_code_from_no_lab_is_refused(team):
    team.edit("pages.en.md", "/// check | who-says-it", "/// code | queue notice")
    (problem,) = own_problems(team)
    assert "must name a lab" in problem


def test_a_word_that_marks_the_right_option_is_a_cue(team):
    question = """
[question.q{n}]
skill = "announce"
ask.en = "Which?"
right.a = {{ en = "Keep the {right}", why.en = "Yes." }}
wrong.b = {{ en = "Keep the b{n}", why.en = "No." }}
wrong.c = {{ en = "Keep the c{n}", why.en = "No." }}
"""
    team.write("more.toml", "".join(question.format(n=n, right=("cache", "cached")[n % 2]) for n in range(5)))
    cues = {cue.phrase: (cue.right, cue.options) for cue in word_cues(lesson_of(team).items, "en")}
    assert cues == dict.fromkeys(["cache…", "the cache…", "keep the cache…"], (5, 5))
