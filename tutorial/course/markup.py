"""Markdown and code to HTML."""

import re
import threading
from functools import cache, lru_cache
from html import escape
from typing import TYPE_CHECKING

import pygments
from pygments.formatters.html import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

if TYPE_CHECKING:
    from markdown import Markdown

CALLOUTS = ("note", "warning", "trap")

_COURSE_LINK = re.compile(r'href="(lesson|rule|site):([\w/-]+)"')
_LINK_ROOTS = {"lesson": "lessons/", "rule": "rules/", "site": ""}
_converter_in_use = threading.Lock()


@lru_cache(maxsize=512)
def highlight(code: str, language: str) -> str:
    """Return `code` as a `<pre class="code">` element with Pygments' short class names."""
    try:
        spans = pygments.highlight(code, get_lexer_by_name(language), HtmlFormatter(nowrap=True))
    except ClassNotFound:
        spans = escape(code)
    # tabindex lets a keyboard scroll a long line into view.
    return f'<pre class="code" tabindex="0"><code>{spans.rstrip()}</code></pre>'


def to_html(source: str, lang: str) -> str:
    """Render Markdown. Links written `lesson:slug/page`, `rule:id` and `site:lab` point into the site in `lang`."""
    with _converter_in_use:
        html = _converter().reset().convert(source)
    html = html.replace("<table>", '<div class="table-scroll" tabindex="0"><table>')
    html = html.replace("</table>", "</table></div>")
    return _COURSE_LINK.sub(lambda link: f'href="/{lang}/{_LINK_ROOTS[link[1]]}{link[2]}/"', html)


def _fence(source: str, language: str, *_args: object, **_options: object) -> str:
    return highlight(source, language)


@cache
def _converter() -> "Markdown":
    from markdown import Markdown  # slow to import, and grading or listing lessons never needs it

    converter = Markdown(
        extensions=["tables", "pymdownx.superfences", "pymdownx.blocks.admonition", "pymdownx.mark"],
        extension_configs={
            "pymdownx.superfences": {"custom_fences": [{"name": "*", "class": "code", "format": _fence}]},
            "pymdownx.blocks.admonition": {"types": list(CALLOUTS)},
        },
    )
    # Lessons talk about tags such as <system-reminder>, which must show as text.
    converter.preprocessors.deregister("html_block")
    converter.inlinePatterns.deregister("html")
    return converter
