"""Pieces of a page that are the same for everyone, rendered once."""

from collections.abc import Callable, Mapping
from functools import lru_cache, wraps
from typing import Any, NamedTuple, TypeVar, cast

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template import engines
from django.template.backends.jinja2 import Jinja2
from django.template.backends.utils import csrf_input
from django.utils.cache import patch_vary_headers
from django.utils.translation import get_language
from markupsafe import Markup

from tutorial.site.jinja import page_context

F = TypeVar("F", bound=Callable[..., Any])

# Shared HTML cannot hold a visitor's token. Lesson text is escaped, so it can never spell this comment.
CSRF_SLOT = Markup("<!--csrf-->")


def fragment(name: str, **context: object) -> Markup:
    """Render a template of this app without a request. Pass the result through `with_csrf` if it holds a form."""
    template = cast(Jinja2, engines["jinja2"]).env.get_template(f"learning/{name}.html")
    return Markup(template.render(context, lang=get_language(), csrf_input=CSRF_SLOT))


class Visit(NamedTuple):
    """All that the site's frame shows of a request."""

    address: str
    theme: str

    @classmethod
    def of(cls, request: HttpRequest) -> "Visit":
        return cls(request.get_full_path(), page_context(request)["theme"] or "")

    def page(self, name: str, **context: object) -> Markup:
        """Render a whole page for a blank request, so that it can hold nothing personal and may be shared."""
        blank = HttpRequest()
        blank.path, _, blank.META["QUERY_STRING"] = self.address.partition("?")
        return fragment(name, request=blank, theme=self.theme, **context)


def wants_part(request: HttpRequest) -> bool:
    return request.headers.get("HX-Request-Type") == "partial"


def page_or_part(request: HttpRequest, name: str, context: Mapping[str, object]) -> HttpResponse:
    """Render NAME.html or, for htmx, only the NAME_part.html that it includes."""
    response = render(request, f"learning/{name}{'_part' if wants_part(request) else ''}.html", context)
    patch_vary_headers(response, ["HX-Request"])
    return response


def with_csrf(request: HttpRequest, html: str) -> Markup:
    return Markup(str(html).replace(CSRF_SLOT, csrf_input(request)))


class _Same:
    """Stands for a course value in a cache key. An edited lesson is loaded as new values, so identity is enough."""

    __slots__ = ("value",)

    def __init__(self, value: object) -> None:
        self.value = value

    def __hash__(self) -> int:
        return id(self.value)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and other.value is self.value


def once(build: F) -> F:
    """Keep the results of a function whose first argument is a course value and whose others are hashable."""

    @lru_cache(maxsize=1024)
    def built(_language: str, subject: _Same, *rest: object) -> object:
        return build(subject.value, *rest)

    @wraps(build)
    def lookup(subject: object, *rest: object) -> object:
        return built(get_language(), _Same(subject), *rest)

    return cast(F, lookup)
