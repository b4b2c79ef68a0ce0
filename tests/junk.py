"""What a broken script, a stale page or a careless paste may put in a field."""

from urllib.parse import urlencode

from django.db import OperationalError, connection, transaction

MARKUP = '"><img src=x>'
JUNK = ["", "\0", "\ud800", "-1", "9" * 30, "9" * 5000, "²", "1e999", "9999-99-99", '{"a": [1]}', MARKUP]


def spoiled(form):
    """The form with each field left out, repeated or filled with junk in turn, as an encoded query."""
    for name in form:
        for value in ([], [form[name], "x"], *JUNK):
            yield urlencode({**form, name: value}, doseq=True, errors="surrogatepass")


def send(client, method, address, query):
    """Make a request and undo what it changed. The page that it leads to is part of the answer."""
    with transaction.atomic():
        if method == "GET":
            response = client.get(f"{address}?{query}", follow=True)
        else:
            response = client.post(address, query, content_type="application/x-www-form-urlencoded", follow=True)
        transaction.set_rollback(True)
    return response


def assert_copes(client, method, address, form):
    assert send(client, method, address, urlencode(form, doseq=True)).status_code == 200
    for query in spoiled(form):
        response = send(client, method, address, query)
        assert response.status_code < 500, query[:200]
        assert MARKUP not in response.text, query[:200]


def assert_all_or_nothing(client, address, form, everything):
    """Fail each of a POST's writes in turn. The user must be told, and the stored rows must be as they were."""
    assert not connection.in_atomic_block, "the test's own transaction would undo a half-made change"
    before, client.raise_request_exception = everything(), False
    for allowed in range(50):
        writes = []

        def failing(execute, sql, *rest, writes=writes, allowed=allowed):
            if sql.lstrip().startswith(("INSERT", "UPDATE", "DELETE")):
                writes.append(sql)
                if len(writes) > allowed:
                    raise OperationalError("database or disk is full")
            return execute(sql, *rest)

        with connection.execute_wrapper(failing):
            response = client.post(address, form)
        after = everything()
        if len(writes) <= allowed:
            assert after != before
            return
        assert (response.status_code, after) == (503, before), writes[-1]
    raise AssertionError("The request never finished writing")
