"""Log a failed request without what it carried."""

import logging
import traceback
from collections.abc import Iterator

from django.http import HttpRequest

from tutorial.site.routes import match_of


class DiscreetFormatter(logging.Formatter):
    """Give each exception's type and frames, but not its message: a `KeyError` quotes its key, pasted or not."""

    def format(self, record: logging.LogRecord) -> str:
        message = record.getMessage()
        request = getattr(record, "request", None)
        if record.name == "django.request" and isinstance(request, HttpRequest):
            # A path may be a private link, and middleware can answer before Django has matched it to a route.
            match = request.resolver_match or match_of(request.path_info)
            message = f"Status {getattr(record, 'status_code', 500)}: {f'/{match.route}' if match else 'no route'}"
        fault = record.exc_info[1] if record.exc_info else None
        return "\n".join([message, *map(_describe, reversed(list(_chain(fault))))])


def _chain(fault: BaseException | None) -> Iterator[BaseException]:
    seen = set()
    while fault is not None and id(fault) not in seen:
        seen.add(id(fault))
        yield fault
        fault = fault.__cause__ or fault.__context__


def _describe(fault: BaseException) -> str:
    frames = "".join(traceback.format_tb(fault.__traceback__))
    return f"Traceback (most recent call last):\n{frames}{type(fault).__qualname__} (its message is withheld)"
