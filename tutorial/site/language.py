"""The language of the page being served."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, TypeVar, cast

from django.utils.translation import get_language

from tutorial.words import known_language

F = TypeVar("F", bound=Callable[..., Any])


def language() -> str:
    return known_language(get_language())


def per_language(build: F) -> F:
    """`lru_cache` for a result that depends on the language too. Visitors share the result, so never change it.

    Course values compare by identity and an edited lesson is loaded as new ones, so they are safe as arguments.
    """
    built = lru_cache(maxsize=1024)(lambda _language, *args: build(*args))
    return cast(F, wraps(build)(lambda *args: built(get_language(), *args)))
