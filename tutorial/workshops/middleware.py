"""A thousand phones ask every second, so their poll skips most of Django."""

import re
from collections.abc import Callable

from django.db import Error
from django.http import HttpRequest, HttpResponse

from tutorial.words import LANGUAGES
from tutorial.workshops.views.polling import poll

ADDRESS = re.compile(rf"/(?:{'|'.join(LANGUAGES)})/room/([0-9a-f]{{32}})/pulse/")


class PollMiddleware:
    """Answer a poll ahead of sessions, CSRF and URL resolution, none of which it needs."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if request.method == "GET" and (address := ADDRESS.fullmatch(request.path_info)):
            try:
                return poll(request, address[1])
            except Error:
                return HttpResponse(status=503)  # the phone keeps what it shows, and asks again
        return self.get_response(request)
