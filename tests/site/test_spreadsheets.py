import csv
import io

import pytest

from tutorial.site.spreadsheets import csv_response


def read(response):
    return list(csv.reader(io.StringIO(response.content.decode("utf-8-sig"), newline="")))


@pytest.mark.parametrize("name", ["=1+1", "+39", "-x", "@SUM(A1)", "\t=1", " =1", "\uff1d1"])
def test_text_that_looks_like_a_formula_stays_text(name):
    assert read(csv_response("a.csv", [[name]])) == [[f"'{name}"]]


def test_ordinary_cells_come_back_unchanged():
    row = ['Zoë "Z", jr;=1', "two\nlines", -3, None]
    assert read(csv_response("a.csv", [row])) == [['Zoë "Z", jr;=1', "two\nlines", "-3", ""]]


def test_the_file_is_a_download_that_excel_reads_as_utf8():
    response = csv_response("città.csv", [["a"]])
    assert response.content.startswith(b"\xef\xbb\xbf")
    assert response["Content-Disposition"] == "attachment; filename*=utf-8''citt%C3%A0.csv"
