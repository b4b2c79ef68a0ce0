"""The Jinja environment, and the few functions that every template may call."""

import re
from datetime import date
from functools import cache, lru_cache
from typing import Any

import jinja2
from babel.dates import format_date
from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse
from django.utils import translation
from markupsafe import Markup, escape

from tutorial.site.language import per_language
from tutorial.words import LANGUAGES

EXTENSIONS = ["jinja2.ext.i18n"]


def create_environment(**options: Any) -> jinja2.Environment:
    options["undefined"] = jinja2.StrictUndefined
    environment = jinja2.Environment(extensions=EXTENSIONS, trim_blocks=True, lstrip_blocks=True, **options)
    environment.policies["ext.i18n.trimmed"] = True
    environment.install_gettext_translations(translation, newstyle=True)  # type: ignore[attr-defined]
    environment.globals.update(url=url, static=static, icon=icon, in_language=in_language, languages=settings.LANGUAGES)
    environment.globals["tone_icon"] = tone_icon
    environment.filters["icon"] = icon  # quicker to call than a global, for a loop that draws many
    # For a macro that is drawn often from a few values. None of them may be a visitor's text, since they are kept.
    environment.filters["remembered"] = lru_cache(maxsize=2048)
    environment.filters["ticks"] = ticks
    environment.filters["long_date"] = long_date
    return environment


def page_context(request: HttpRequest) -> dict[str, str | None]:
    theme = request.COOKIES.get("midturn_theme", "")
    return {"lang": translation.get_language(), "theme": theme if theme in ("light", "dark") else ""}


@per_language
def url(name: str, *args: object) -> str:
    return reverse(name, args=args)


def static(path: str) -> str:
    return f"{settings.STATIC_URL}{path}"


def in_language(request: HttpRequest, language: str) -> str:
    """This page's address in another language."""
    prefix, _, rest = request.get_full_path()[1:].partition("/")
    return f"/{language}/{rest if prefix in LANGUAGES else ''}"


@cache
def icon(name: str) -> Markup:
    source = (settings.STATIC_ROOT / "vendor" / "lucide" / f"{name}.svg").read_text(encoding="utf-8")
    shapes = "".join(re.findall(r"<(?!svg|/|!)[^>]+>", source))
    return Markup('<svg class="icon" viewBox="0 0 24 24" aria-hidden="true">{}</svg>').format(Markup(shapes))


def tone_icon(tone: str) -> Markup:
    """A verdict's colour never comes without its icon."""
    return icon(
        {"ok": "circle-check", "warn": "triangle-alert", "fail": "circle-x", "info": "info"}.get(tone, "circle-dashed")
    )


def long_date(day: date) -> str:
    """Django would capitalise an Italian month."""
    return format_date(day, "d MMMM y", locale=translation.get_language())


def ticks(text: str) -> Markup:
    """Plain text as HTML, with what stands between backticks set as code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))
