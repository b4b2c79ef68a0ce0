"""Which view a path leads to, for code that runs before Django has looked."""

from django.conf import settings
from django.urls import Resolver404, ResolverMatch, resolve
from django.utils import translation


def match_of(path: str) -> ResolverMatch | None:
    with translation.override(translation.get_language_from_path(path) or settings.LANGUAGE_CODE):
        try:
            return resolve(path)
        except Resolver404:
            return None
