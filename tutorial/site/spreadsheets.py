"""CSV downloads whose text stays text when a spreadsheet opens them."""

import codecs
import csv
from collections.abc import Iterable

from django.http import HttpResponse
from django.utils.http import content_disposition_header

# A spreadsheet runs a cell that opens with one of these, in its plain or full-width form.
FORMULA_OPENERS = tuple("=+-@\uff1d\uff0b\uff0d\uff20")


def csv_response(filename: str, rows: Iterable[Iterable[object]]) -> HttpResponse:
    """Send rows as a download. Numbers stay numbers and `None` is an empty cell."""
    response = HttpResponse(codecs.BOM_UTF8, content_type="text/csv; charset=utf-8")
    response["Content-Disposition"] = content_disposition_header(True, filename) or "attachment"
    response["Cache-Control"] = "no-store"
    # Excel needs the byte order mark to read UTF-8. Quotes keep a `;` from starting a new cell.
    writer = csv.writer(response, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([_inert(cell) for cell in row] for row in rows)
    return response


def _inert(cell: object) -> object:
    if isinstance(cell, str) and cell.lstrip().startswith(FORMULA_OPENERS):
        return f"'{cell}"
    return cell
