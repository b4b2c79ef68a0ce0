"""CSV downloads whose text stays text when a spreadsheet opens them."""

import csv
import io
from collections.abc import Iterable
from functools import lru_cache

from django.http import HttpResponse
from django.utils.http import content_disposition_header

# A spreadsheet runs a cell that opens with one of these, in its plain or full-width form.
FORMULA_OPENERS = tuple("=+-@\uff1d\uff0b\uff0d\uff20")


def csv_response(filename: str, rows: Iterable[Iterable[object]]) -> HttpResponse:
    """Send rows as a download. Numbers stay numbers and `None` is an empty cell."""
    # Excel needs the byte order mark to read UTF-8. Quotes keep a `;` from starting a new cell.
    text, inert = io.StringIO(), lru_cache(maxsize=4096, typed=True)(_inert)
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(map(inert, row) for row in rows)
    response = HttpResponse(text.getvalue().encode("utf-8-sig"), content_type="text/csv; charset=utf-8")
    response["Content-Disposition"] = content_disposition_header(True, filename) or "attachment"
    response["Cache-Control"] = "no-store"
    return response


def _inert(cell: object) -> object:
    if isinstance(cell, str) and cell.lstrip().startswith(FORMULA_OPENERS):
        return f"'{cell}"
    return cell
