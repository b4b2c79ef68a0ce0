"""A host's account: signing in and out, the password, and inviting others."""

from datetime import timedelta

from django.contrib import auth
from django.contrib.auth.forms import PasswordChangeForm, UserCreationForm
from django.contrib.auth.models import User
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from tutorial.people.forms import SignInForm
from tutorial.people.hosts import host_required, private_channel_only
from tutorial.people.invitations import LIFETIME, invitation_origin, is_local, open_invitations
from tutorial.people.throttle import Throttle, client_address
from tutorial.site.errors import RefusedError, error_response

# Counted per name, so the mistakes of others behind the same address never lock a host out.
WRONG_PASSWORDS = Throttle("sign-in", limit=10, window=timedelta(minutes=10))
WRONG_PASSWORDS_FROM_ANYWHERE = Throttle("sign-in-anywhere", limit=100, window=timedelta(minutes=10))
SECOND_CLICK = timedelta(minutes=5)


@private_channel_only
@require_http_methods(["GET", "HEAD", "POST"])
def sign_in(request: HttpRequest) -> HttpResponse:
    form = SignInForm(request, request.POST if request.method == "POST" else None)
    if form.is_bound and _signs_in(request, form):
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
    # Asked again after the form, whose name may have been taken meanwhile by the first of two clicks.
    if invitation.exists() and not form.is_valid() and invitation.exists():
        return render(request, "people/accept.html", {"form": form})
    with transaction.atomic():
        if invitation.delete()[0]:
            auth.login(request, form.save())
            return redirect("people:host_home")
    # A browser drops the reply to the first click, so the second has to sign in.
    repeat = SignInForm(request, {"username": form["username"].data, "password": form["password1"].data})
    newcomers = User.objects.filter(date_joined__gt=timezone.now() - SECOND_CLICK)
    if newcomers.filter(username=repeat.account_name).exists() and _signs_in(request, repeat):
        return redirect("people:host_home")
    remedy = _("It works once, within a week. If you have used it, sign in; otherwise ask for another.")
    return error_response(request, 404, _("This invitation is no longer valid"), remedy)


@host_required
@require_safe
def home(request: HttpRequest, host: User) -> HttpResponse:
    origin = invitation_origin(request)
    invitations = [
        (each, origin + reverse("people:invitation", args=[each.token]), each.created_at + LIFETIME)
        for each in open_invitations().filter(sender=host).order_by("-created_at")
    ]
    return render(request, "people/home.html", {"invitations": invitations, "is_local": is_local(origin)})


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


def _signs_in(request: HttpRequest, form: SignInForm) -> bool:
    """Check the password, within the limits on wrong ones."""
    name = form.account_name
    tallies = [(WRONG_PASSWORDS, f"{client_address(request)} {name}"), (WRONG_PASSWORDS_FROM_ANYWHERE, name)]
    if not all(throttle.spend(who) for throttle, who in tallies):
        raise RefusedError(429, _("Too many wrong passwords"), _("Try again in ten minutes."))
    if not form.is_valid():
        return False
    for throttle, who in tallies:
        throttle.refund(who)
    auth.login(request, form.get_user())
    return True
