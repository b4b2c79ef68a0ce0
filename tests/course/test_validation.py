"""Each check is shown to fail, by one mistake in the lesson of the guide."""

from dataclasses import replace

import pytest

from tutorial.course.loading import read_course
from tutorial.course.validation import lesson_problems

TOML, PAGES = "lesson.toml", "pages.en.md"


def found(team, **changes):
    course = read_course([team.root])
    lesson = course.lesson("release-freeze")
    skipped = [problem for problem in course.skipped if problem.file.is_relative_to(team.root)]
    return skipped or lesson_problems(replace(lesson, **changes), course)


def assert_reported(problems, file, words):
    assert any(problem.file.name == file and words in str(problem) and problem.remedy for problem in problems), problems


@pytest.mark.parametrize(
    ("file", "old", "new", "words"),
    [
        (TOML, 'title.en = "Too early"', "title.en = Too early", "Not valid TOML"),
        (PAGES, "{#repair}\n", "{#repair}\n\nWords that no page would show.\n", "an exercise fills its page"),
        (TOML, "[scenario]", 'walkthrough.w = { title.en = "W", step = [] }\n[scenario]', "length >= 1"),
        (TOML, "summary.en", "sumary.en", "unknown field `sumary`"),
        (TOML, "hints =", "hint =", "exercise.too-early: Object contains unknown field `hint`"),
        (TOML, 'skill = "announce"', 'skill = "other"', "no skill `other`"),
        (TOML, "[scenario]", 'skills.idle.en = "Idle"\n[scenario]', "Nothing tests"),
        (TOML, "[scenario]", 'first_quiz = ["absent"]\n[scenario]', "no question of the bank"),
        (TOML, "[scenario]", 'teaches.announce = ["absent"]\n[scenario]', "no rule `absent`"),
        (TOML, "[scenario]", "teaches.absent = []\n[scenario]", "page `absent`"),
        (TOML, "[scenario]", 'sources = ["MID"]\n[scenario]', "needs `checked`"),
        (TOML, "from chat", "from nowhere", "no scenario `nowhere`"),
        (TOML, "from chat", "from announced", "starts from itself"),
        (TOML, "user: Yes.", "usr: Yes.", "unknown command"),
        (TOML, "<thinking>", "<thought>", "is no tag"),
        (TOML, "$CODER", "$NOBODY", "no text `NOBODY`"),
        (TOML, "move 2 3", "move 9 3", "does not exist"),
        (TOML, "move 2 3", "delete messages", "leave `messages` a list"),
        (TOML, "move 2 3", "send", "may only edit"),
        (TOML, "cache kept", "cache warm", "is no condition"),
        (TOML, "cache kept", "cache lost", "It claims `cache lost`, but the rule module says accepted, cache kept"),
        (TOML, "expect accepted, cache kept, thinking valid", "", "claims nothing"),
        (TOML, '["accepted",', '["gone x",', "needs its own words"),
        (TOML, "wrong.user", "right.user", "exactly one `right`"),
        (TOML, 'ask.en = "Which', 'ask.it = "Which', "has no translation"),
        (TOML, "insert 2 system", "insert 3 system", "starter already passes"),
        (TOML, "move 2 3", "move 2 0", "solution misses “The API accepts the request”"),
        (TOML, '"says frozen in system"', '"accepted"', "Deleting `messages.2` passes"),
        (TOML, '"not says frozen"', '"says push in user"', "`deleted` gets the feedback of `nothing`"),
        (TOML, '"not says frozen"', '"rejected"', "starter gets the feedback of `deleted`"),
        (TOML, '"delete 2"', '"move 2 3"', "`deleted` passes"),
        (TOML, "hints =", 'other_solutions.early = "move 2 1"\nhints =', "Solution `early` misses"),
        (TOML, "says frozen in system", "wording in system", "only in an exercise that lists `wording.right`"),
        (PAGES, "/placement", "/nowhere", "leads nowhere"),
        (PAGES, "example | announced", "example | absent", "names nothing"),
        (PAGES, "The history is untouched.", "    colour: red", "unknown option `colour`"),
        (PAGES, "untouched.\n///", "untouched.", "never closed"),
        (PAGES, "who-says-it\n", "who-says-it\nWords.\n", "takes no text"),
        (PAGES, "{#repair}", "{#announce}", "two pages have the address"),
        (PAGES, "# Say it", "Say it", "must open with a page heading"),
    ],
)
def test_a_mistake_is_reported_with_its_file(team, file, old, new, words):
    team.edit(file, old, new)
    assert_reported(found(team), file, words)


QUESTION = '[question.extra]\nskill = "announce"\nask.en = "?"\nwhy.en = "."\n'
POINT = QUESTION + 'kind = "point"\nright."messages.1".why.en = "."\nwrong."messages.2".why.en = "."\n'
STEP = '[[walkthrough.tour.step]]\ntitle.en = "."\nen = "."\n'


@pytest.mark.parametrize(
    ("toml", "words"),
    [
        (POINT + 'scenario = "from chat\\ninsert 2 system: Hi."', "The key is `messages.1`"),
        (POINT + 'scenario = "chat"', "finds no fault"),
        (POINT + 'scenario = "user: Hi."', "has no `messages.1`"),
        (QUESTION + 'kind = "predict"', "needs a `scenario`"),
        (QUESTION + 'kind = "predict"\nscenario = "chat"', "claims nothing"),
        (QUESTION + 'kind = "predict"\nscenario = "user: A\\nassistant: <thinking> | B\\nuser: C"', "Nobody can tell"),
        (QUESTION + 'kind = "order"\nscenario = "user: A\\nsystem: B\\nuser: C"', "is marked wrong"),
        (QUESTION + 'kind = "order"\nscenario = "user: A\\nuser: B\\nuser: C"', "Most orders are right"),
        (QUESTION + 'kind = "order"\nscenario = "user: A"', "2 to 5 more"),
        ('[walkthrough.tour]\ntitle.en = "."\n' + (STEP + 'scenario = "chat"\n') * 2, "Step 2 does not change"),
        ('[walkthrough.tour]\ntitle.en = "."\n' + STEP + 'scenario = "chat"', "/// walkthrough | tour"),
        ('[walkthrough.tour]\ntitle.en = "."\n' + STEP + 'scenario = "chat"\nfocus = "tools"', "has no `tools`"),
        ('[card.a]\nskill = "announce"\nterm.en = "."\ndefinition.en = "."', "/// cards"),
        ('[framing.a]\nskill = "announce"\nweaker.en = "."\nstronger.en = "."\nwhy.en = "."', "No phrase is marked"),
        ('[card.too-early]\nskill = "announce"\nterm = {}\ndefinition = {}', "words are missing"),
        ('[scenario]\nchat = "user: Hi."', "also in lesson.toml"),
    ],
)
def test_a_mistake_in_a_further_file_names_that_file(team, toml, words):
    team.write("more.toml", toml)
    assert_reported(found(team), "more.toml", words)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("system: The freeze has ended.", "system: It is over.", "holds “It is over.”, which the learner is not given"),
        ('["accepted",', '[{ when = "gone open", en = "." },', "The solution with “main is open again.” misses"),
        ("Forget my last message.", "the freeze has ended", "a text of its own"),
        ("Forget my last message.", " ", "a text of its own"),
        ("Forget my last message.", "Push it now.", "starter gets the feedback of `wording.vague`"),
        ("wording in new system", "block text in new system", "no goal asks for its wordings"),
        ("goals =", 'redact.texts = ["plum otter"]\ngoals =', "which the starter does not hold"),
        ("goals =", 'redact.texts = ["e"]\ngoals =', "no goal asks for its redaction"),
        (', en = "Say what holds now."', "", "words are missing"),
    ],
)
def test_a_mistake_in_the_wordings_is_reported(team, old, new, words):
    team.add_wordings_exercise()
    assert found(team) == []
    team.edit("more.toml", old, new)
    assert_reported(found(team), "more.toml", words)


def test_an_exercise_on_no_page_is_reported(team):
    team.edit(PAGES, "/// exercise | too-early\n///", "Nothing.")
    assert_reported(found(team), TOML, "/// exercise | too-early")


def test_a_second_language_must_have_the_same_pages_and_blocks(team):
    team.write("pages.it.md", "# Dillo alla fine {#announce}\n\nAccoda la notizia.\n")
    assert_reported(found(team), "pages.it.md", "page announce: Its blocks differ")
    assert_reported(found(team), "pages.it.md", "page repair: It has no translation")


@pytest.mark.parametrize("need", ["skills", "cards", "a walkthrough", "framing", "bank of 10", "3 exercises", "`it`"])
def test_a_built_in_lesson_is_held_to_the_full_shape(team, need):
    assert_reported(found(team, built_in=True), TOML, need)


def test_a_built_in_page_needs_something_to_do(team):
    team.edit(PAGES, "# Repair it", "# Read {#read}\n\nOnly words.\n\n# Repair it")
    assert_reported(found(team, built_in=True), PAGES, "page read: There is nothing to do")
