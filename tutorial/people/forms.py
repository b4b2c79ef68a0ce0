from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.models import User
from django.utils.functional import cached_property


class SignInForm(AuthenticationForm):
    """Takes a name in any case."""

    @cached_property
    def account_name(self) -> str:
        """Known before the password is checked, so that a guess can be counted first."""
        typed = User.normalize_username((self["username"].data or "").strip().replace("\0", ""))
        return User.objects.filter(username__iexact=typed).values_list("username", flat=True).first() or typed

    def clean_username(self) -> str:
        return self.account_name
