"""Words in each language, rendered when first asked for."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from html import unescape
from typing import TypeVar

from tutorial.course.markup import to_html
from tutorial.words import LANGUAGES, Words

T = TypeVar("T")


class Html(str):
    """Markup that template engines insert without escaping."""

    def __html__(self) -> str:
        return self


def in_language(versions: Mapping[str, T], lang: str) -> T:
    """Pick `lang`, or the language that a team's own lesson was written in."""
    return versions[lang] if lang in versions else next(iter(versions.values()))


@dataclass(frozen=True, eq=False)
class Text:
    versions: Mapping[str, str]
    _rendered: dict[str, Html] = field(default_factory=dict, init=False, repr=False, compare=False)

    @classmethod
    def same(cls, source: str) -> "Text":
        return cls(dict.fromkeys(LANGUAGES, source))

    def source(self, lang: str) -> str:
        return in_language(self.versions, lang)

    def html(self, lang: str) -> Html:
        if lang not in self._rendered:
            self._rendered[lang] = Html(to_html(self.source(lang), lang))
        return self._rendered[lang]

    def inline(self, lang: str) -> Html:
        """The HTML without its paragraph, for a heading, a label or a table cell."""
        html = self.html(lang)
        return Html(html[3:-4]) if html.startswith("<p>") and html.count("<p>") == 1 and html.endswith("</p>") else html

    def plain(self, lang: str) -> str:
        return unescape(re.sub(r"<[^>]+>", "", self.html(lang)))

    def format(self, *values: str) -> "Text":
        return Text({lang: source.format(*values) for lang, source in self.versions.items()})


@cache
def stock_words() -> dict[str, Text]:
    """What every lesson shares: the names of goals, the choices of a prediction, feedback on what was given up."""
    return {key: Text(versions) for key, versions in Words(__file__).entries.items()}
