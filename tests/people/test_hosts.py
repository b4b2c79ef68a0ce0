from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.utils import timezone

from tutorial.people.invitations import first_invitation
from tutorial.people.models import Invitation

pytestmark = pytest.mark.django_db

PASSWORD = "a long passphrase"
SIGN_IN = "/en/host/sign-in/"


def accept(client, invitation, name, password=PASSWORD):
    form = {"username": name, "password1": password, "password2": password}
    return client.post(f"/en/host/invitations/{invitation.token}/", form)


def test_the_first_link_makes_one_host_and_signs_them_in(visitor):
    invitation, client = first_invitation(), visitor()
    assert first_invitation() == invitation
    assert accept(client, invitation, "first").url == "/en/host/"
    assert client.get("/en/host/").status_code == 200
    assert accept(visitor(), invitation, "second").status_code == 404
    assert first_invitation() is None
    assert User.objects.count() == 1


def test_a_weak_password_keeps_the_invitation_and_the_typed_name(visitor):
    invitation = first_invitation()
    response = accept(visitor(), invitation, '"><b>', "short")
    assert "too short" in response.text
    assert 'value="&#34;&gt;&lt;b&gt;"' in response.text
    assert accept(visitor(), invitation, "first").status_code == 302


def test_an_invitation_lasts_a_week(visitor, host):
    visitor(host).post("/en/host/invitations/")
    invitation = host.invitations.get()
    assert invitation.token in visitor(host).get("/en/host/").text
    Invitation.objects.update(created_at=timezone.now() - timedelta(days=7))
    assert accept(visitor(), invitation, "late").status_code == 404


def test_only_its_sender_sees_or_withdraws_an_invitation(visitor, host):
    invitation, other = host.invitations.create(), visitor(User.objects.create_user("other"))
    withdraw = f"/en/host/invitations/{invitation.token}/withdraw/"
    assert invitation.token not in other.get("/en/host/").text
    other.post(withdraw)
    assert host.invitations.exists()
    visitor(host).post(withdraw)
    assert not host.invitations.exists()


@pytest.mark.parametrize("path", ["", "password/", "invitations/", "invitations/any/withdraw/"])
def test_host_pages_send_a_stranger_to_sign_in(visitor, path):
    assert visitor().get(f"/en/host/{path}").url.startswith(SIGN_IN)
    assert visitor().post(f"/en/host/{path}").url.startswith(SIGN_IN)


@pytest.mark.parametrize(
    "route", [{"REMOTE_ADDR": "192.0.2.9"}, {"HTTP_X_FORWARDED_FOR": "192.0.2.9"}, {"SERVER_NAME": "testserver"}]
)
@pytest.mark.parametrize("path", ["/en/host/", SIGN_IN])
def test_over_a_network_host_pages_need_https(visitor, host, route, path):
    client = visitor(host, **route)
    assert client.get(path).status_code == 403
    assert client.get(path, secure=True).status_code == 200


@pytest.mark.parametrize(("onward", "reached"), [("/it/host/", "/it/host/"), ("//elsewhere.test/", "/en/host/")])
def test_signing_in_forgives_case_and_stays_on_this_site(visitor, host, onward, reached):
    assert visitor().post(f"{SIGN_IN}?next={onward}", {"username": " Lead ", "password": PASSWORD}).url == reached


@pytest.mark.usefixtures("still_clock")
def test_wrong_passwords_lock_one_name_and_not_the_rest_of_the_room(visitor, host):
    User.objects.create_user("other", password=PASSWORD)
    guesses = [visitor().post(SIGN_IN, {"username": "other", "password": "no"}).status_code for _ in range(11)]
    assert guesses == [200] * 10 + [429]
    assert visitor().post(SIGN_IN, {"username": "other", "password": PASSWORD}).status_code == 429
    assert {visitor().post(SIGN_IN, {"username": "lead", "password": PASSWORD}).status_code for _ in range(12)} == {302}


def test_a_new_password_signs_out_other_devices(visitor, host):
    here, elsewhere = visitor(host), visitor(host)
    here.post("/en/host/password/", {"old_password": PASSWORD, "new_password1": "x" * 20, "new_password2": "x" * 20})
    assert here.get("/en/host/").status_code == 200
    assert elsewhere.get("/en/host/").status_code == 302


@pytest.mark.parametrize("value", ["", "\0", "a\0b", "<script>alert(1)</script>", "x" * 5000, "ß" * 149 + "ﬃ"])
def test_a_spoilt_name_or_password_gets_a_message_and_changes_nothing(visitor, host, value):
    replies = [
        visitor().post(f"{SIGN_IN}?next=/%00%0a", {"username": value, "password": value}),
        accept(visitor(), host.invitations.create(), value),
        visitor(host).post("/en/host/password/", dict.fromkeys(("old_password", "new_password1"), value)),
    ]
    for reply in replies:
        assert 'class="error"' in reply.text or "notice fail" in reply.text
        assert "<script>alert" not in reply.text
    assert User.objects.get().password == host.password


@pytest.mark.parametrize("is_first_host", [True, False])
def test_a_second_click_on_create_signs_in_to_the_account_that_the_first_made(visitor, is_first_host):
    invitation = first_invitation() if is_first_host else User.objects.create_user("lead").invitations.create()
    accept(visitor(), invitation, "new")  # the browser drops this reply, and its cookie
    client = visitor()
    assert accept(client, invitation, "new", "another passphrase").status_code == 404
    assert accept(client, invitation, "new").url == "/en/host/"
    assert client.get("/en/host/").status_code == 200
    User.objects.update(date_joined=timezone.now() - timedelta(hours=1))
    assert accept(visitor(), invitation, "new").status_code == 404


def test_a_used_invitation_is_no_way_round_the_limit_on_guesses(visitor, still_clock):
    invitation = first_invitation()
    accept(visitor(), invitation, "new")
    for _ in range(10):
        accept(visitor(), invitation, "new", "a wrong passphrase")
    assert accept(visitor(), invitation, "new").status_code == 429


@pytest.mark.parametrize(
    ("public", "origin", "is_local"),
    [
        ("https://learn.example.com", "https://learn.example.com", False),
        ("http://localhost:9000", "http://localhost:9000", True),
        ("http://learn.example.com", "http://127.0.0.1", True),  # host pages are closed on that address
        ("", "http://127.0.0.1", True),
    ],
)
def test_an_invitation_has_the_public_address_if_it_works_there(visitor, host, settings, public, origin, is_local):
    settings.PUBLIC_URL = public
    invitation = host.invitations.create()
    page = visitor(host).get("/en/host/").text
    assert f'value="{origin}/en/host/invitations/{invitation.token}/"' in page
    assert ("works only on this computer" in page) == is_local
