"""A host's account: signing in and out, the password, and inviting others."""

from datetime import timedelta

from django.contrib import auth
from django.contrib.auth.forms import PasswordChangeForm, UserCreationForm
from django.contrib.auth.models import User
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from tutorial.people.forms import SignInForm
from tutorial.people.hosts import host_required, private_channel_only
from tutorial.people.invitations import LIFETIME, open_invitations
from tutorial.people.throttle import Throttle, client_address
from tutorial.site.errors import error_response

# Counted per name, so the mistakes of others behind the same address never lock a host out.
WRONG_PASSWORDS = Throttle("sign-in", limit=10, window=timedelta(minutes=10))
WRONG_PASSWORDS_FROM_ANYWHERE = Throttle("sign-in-anywhere", limit=100, window=timedelta(minutes=10))


@private_channel_only
@require_http_methods(["GET", "HEAD", "POST"])
def sign_in(request: HttpRequest) -> HttpResponse:
    form = SignInForm(request, request.POST if request.method == "POST" else None)
    if form.is_bound:
        name = form.account_name
        tallies = [(WRONG_PASSWORDS, f"{client_address(request)} {name}"), (WRONG_PASSWORDS_FROM_ANYWHERE, name)]
        if not all(throttle.spend(who) for throttle, who in tallies):
            return error_response(request, 429, _("Too many wrong passwords"), _("Try again in ten minutes."))
        if form.is_valid():
            for throttle, who in tallies:
                throttle.refund(who)
            auth.login(request, form.get_user())
            onward = request.GET.get("next", "")
            is_ours = onward.startswith("/") and url_has_allowed_host_and_scheme(onward, None)
            return redirect(onward if is_ours else "people:host_home")
    return render(request, "people/sign_in.html", {"form": form, "has_hosts": User.objects.exists()})


@private_channel_only
@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    auth.logout(request)
    return redirect("people:sign_in")


@private_channel_only
@require_http_methods(["GET", "HEAD", "POST"])
def accept_invitation(request: HttpRequest, token: str) -> HttpResponse:
    invitation = open_invitations().filter(token=token)
    form: UserCreationForm[User] = UserCreationForm(request.POST if request.method == "POST" else None)
    if invitation.exists() and not form.is_valid():
        return render(request, "people/accept.html", {"form": form})
    with transaction.atomic():
        if not invitation.delete()[0]:
            remedy = _("It works once, within a week. If you have used it, sign in; otherwise ask for another.")
            return error_response(request, 404, _("This invitation is no longer valid"), remedy)
        auth.login(request, form.save())
    return redirect("people:host_home")


@host_required
@require_safe
def home(request: HttpRequest, host: User) -> HttpResponse:
    invitations = [
        (each, request.build_absolute_uri(reverse("people:invitation", args=[each.token])), each.created_at + LIFETIME)
        for each in open_invitations().filter(sender=host).order_by("-created_at")
    ]
    return render(request, "people/home.html", {"invitations": invitations})


@host_required
@require_POST
def invite(request: HttpRequest, host: User) -> HttpResponse:
    host.invitations.create()
    return redirect(reverse("people:host_home") + "#invitations")


@host_required
@require_POST
def withdraw_invitation(request: HttpRequest, host: User, token: str) -> HttpResponse:
    host.invitations.filter(token=token).delete()
    return redirect(reverse("people:host_home") + "#invitations")


@host_required
@require_http_methods(["GET", "HEAD", "POST"])
def change_password(request: HttpRequest, host: User) -> HttpResponse:
    form = PasswordChangeForm(host, request.POST if request.method == "POST" else None)
    if form.is_valid():
        auth.update_session_auth_hash(request, form.save())
        return redirect(reverse("people:password") + "?changed")
    return render(request, "people/password.html", {"form": form, "changed": "changed" in request.GET})
