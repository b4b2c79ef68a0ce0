"""Rules that need only one request."""

from tutorial.rules.family import Family

FAMILIES: tuple[Family, ...] = ()
