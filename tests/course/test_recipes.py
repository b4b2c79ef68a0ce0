"""The `recipe` block. tests/recipes runs the built-in recipes themselves."""

import pytest

from tutorial.course.loading import read_course

CODE = "# Tested with: agents==1.0 anthropic==2.25.0\nimport agents\n\n\ndef announce():\n    agents.say()\n"
CLAIM = '[recipe."ours.py"]\nannounce = { request = "accepted", cache = "lost", thinking = "valid", retried = 2 }\n'


@pytest.fixture
def cooking(team):
    (team.folder / "recipes").mkdir()
    team.write("recipes/ours.py", CODE)
    team.write("recipes.toml", CLAIM)
    blocks = "/// recipe | ours.py\n///\n\n/// recipe | ours.py announce\nOur way.\n///\n\n# Repair it"
    team.edit("pages.en.md", "# Repair it", blocks)
    return team


def parts_of(team):
    return read_course([team.root]).lesson("release-freeze").pages[0].parts("en")[-2:]


def test_a_page_gets_the_whole_file_and_one_function_with_its_claim(cooking):
    whole, function = parts_of(cooking)
    assert (whole.listings, whole.claim) == ({"python": CODE}, None)
    assert function.listings == {"python": "def announce():\n    agents.say()\n"}
    assert function.claim.states == {"request": "accepted", "cache": "lost", "thinking": "valid"}
    assert function.caption.plain("en") == "Our way."
    assert "agents==1.0 anthropic==2.25.0" in function.note.plain("it")
    assert "Request 2 gets a 400" in function.mishaps[0].plain("en")


def test_an_edit_to_the_file_shows_without_a_restart(cooking):
    parts_of(cooking)
    cooking.edit("recipes/ours.py", "say", "announce_it")
    assert "announce_it" in parts_of(cooking)[1].listings["python"]


@pytest.mark.parametrize(
    ("file", "old", "new", "said"),
    [
        ("recipes/ours.py", "Tested with", "Uses", "must open with a comment"),
        ("recipes/ours.py", "def announce", "def tell", "ours.py defines no `announce`"),
        ("recipes.toml", "ours.py", "ours.rb", "must end in `.py` or `.ts`"),
        ("recipes.toml", "ours.py", "missing.py", "missing.py"),
        ("recipes.toml", "ours.py", "../ours.py", "matching regex"),
        ("recipes.toml", 'cache = "lost", ', "", "give `request`, `cache` and `thinking`"),
        ("recipes.toml", "retried = 2", 'also = ["all is well"]', "all is well"),
        ("pages.en.md", "ours.py announce", "ours.py typo", "it has: recipe | ours.py, recipe | ours.py announce"),
    ],
)
def test_a_mistake_is_named(cooking, file, old, new, said):
    cooking.edit(file, old, new)
    (problem,) = read_course([cooking.root]).skipped
    assert said in str(problem)
