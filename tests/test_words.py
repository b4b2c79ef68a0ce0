from pathlib import Path
from string import Formatter

import pytest

import tutorial
from tutorial.words import LANGUAGES, Words

FILES = sorted(Path(tutorial.__file__).parent.rglob("words.toml"))


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.parent.name)
def test_every_entry_has_each_language_with_the_same_parameters(file):
    for key, versions in Words(file).entries.items():
        assert tuple(versions) == LANGUAGES, key
        assert (
            len({frozenset(part[1] for part in Formatter().parse(text) if part[1]) for text in versions.values()}) == 1
        ), key
