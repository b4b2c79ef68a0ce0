import re
import shutil

import pytest

from tutorial.cli import main
from tutorial.course import Text, highlight, problems
from tutorial.course.loading import read_course


def loaded(team):
    return read_course([team.root]).lesson("release-freeze")


def test_the_lesson_in_the_guide_loads_last_and_has_no_problems(team):
    course = read_course([team.root])
    assert course.lessons[-1].slug == "release-freeze"
    assert [part.kind for part in course.lessons[-1].pages[0].parts("en")] == ["prose", "example", "check"]
    assert [problem for problem in problems([team.root]) if problem.file.is_relative_to(team.root)] == []


def test_a_lesson_in_one_language_shows_in_the_other(team):
    assert loaded(team).title.plain("it") == "Announcing a release freeze"
    assert 'href="/it/lessons/' in loaded(team).pages[0].parts("it")[0].text.html("it")


def test_an_edit_is_seen_and_an_untouched_course_is_reused(team):
    assert read_course([team.root]) is read_course([team.root])
    team.edit("lesson.toml", "Announcing a", "The")
    assert loaded(team).title.plain("en") == "The release freeze"


def test_rewording_changes_the_hash_of_that_item_alone_and_no_id(team):
    before = {item.id: item.content_hash for item in loaded(team).items}
    team.edit("lesson.toml", "Which role", "What role")
    changed = [item.name for item in loaded(team).items if before[item.id] != item.content_hash]
    assert changed == ["who-says-it"]


def test_a_broken_lesson_leaves_the_others_standing(team):
    shutil.copytree(team.folder, team.root / "second")
    team.write("lesson.toml", "title = ")
    course = read_course([team.root])
    assert [lesson.slug for lesson in course.lessons if not lesson.built_in] == ["second"]
    assert team.folder / "lesson.toml" in [problem.file for problem in course.skipped]


def test_a_team_lesson_cannot_take_the_place_of_a_built_in_one(team):
    team.folder.rename(team.root / "mid-conversation-system-messages")
    course = read_course([team.root])
    assert course.lesson("mid-conversation-system-messages").built_in
    assert any("same name" in problem.problem for problem in course.skipped)


def test_files_saved_on_windows_load_the_same(team):
    for file in team.folder.iterdir():
        file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
    assert [len(page.parts("en")) for page in loaded(team).pages] == [3, 1]


def test_headings_and_blocks_inside_code_stay_code(team):
    team.edit("pages.en.md", "When the", "```python\n# a comment\n/// quiz\n```\n\nWhen the")
    assert '<span class="c1"># a comment</span>' in loaded(team).pages[0].parts("en")[0].text.html("en")


def test_markup_in_words_and_code_stays_text():
    assert Text({"en": "<script>x</script> ==key=="}).inline("en") == "&lt;script&gt;x&lt;/script&gt; <mark>key</mark>"
    assert "<b>" not in highlight("<b>", "no-such-language") + highlight('"<b>"', "json")


def test_the_command_prints_guessing_scores_and_fails_on_a_mistake(team, capsys):
    assert main(["lessons", str(team.folder)]) == 0
    assert "longest 100%, " in capsys.readouterr().out  # one question is too few to judge
    question = re.search(r"\[question.*?\n\n", (team.folder / "lesson.toml").read_text(), re.DOTALL)[0]
    team.write("more.toml", "".join(question.replace("who-says-it", f"again-{number}") for number in range(9)))
    team.edit("pages.en.md", "# Repair it", "/// quiz\n///\n\n# Repair it")
    assert main(["lessons", str(team.folder)]) == 0
    assert "longest 100% (far from chance)" in capsys.readouterr().out
    team.edit("lesson.toml", "expect accepted", "expect rejected")
    assert main(["lessons", str(team.root)]) == 1
    assert "It claims `rejected`" in capsys.readouterr().out


def test_the_command_fails_on_a_folder_without_lessons(tmp_path, capsys):
    assert main(["lessons", str(tmp_path / "typo")]) == 1
    assert "No lesson is here" in capsys.readouterr().out


@pytest.mark.parametrize(("right", "wrong"), [("lesson.toml", "lessons.toml"), ("pages.en.md", "pages-it.md")])
def test_a_misnamed_file_is_reported_beside_a_good_lesson(team, capsys, right, wrong):
    shutil.copytree(team.folder, team.root / "good")
    shutil.copy(team.folder / right, team.folder / wrong)
    if right == "lesson.toml":
        (team.folder / right).unlink()
    assert main(["lessons", str(team.root)]) == 1
    assert str(team.folder / (right if right == "lesson.toml" else wrong)) in capsys.readouterr().out


def test_translations_may_be_spread_over_files_but_not_repeated(team):
    team.write("a.toml", '[conversation.it]\n"Yes." = "Sì."')
    team.write("b.toml", '[conversation.it]\n"Fix the rounding bug." = "Correggi il bug."')
    shown = str(loaded(team).scenarios["chat"].in_language("it").messages)
    assert "Sì." in shown
    assert "Correggi il bug." in shown
    team.write("c.toml", '[conversation.it]\n"Yes." = "Certo."')
    (problem,) = read_course([team.root]).skipped
    assert "`conversation.it.Yes.` is also in a.toml" in str(problem)
