"""`midturn`, with a server on which a view can be made to fail with an exception that quotes the request."""

import sys

from tutorial.cli import main
from tutorial.settings import MIDDLEWARE


class FailOnRequest:
    def __init__(self, get_response):
        self.get_response = get_response

    def __call__(self, request):
        return self.get_response(request)

    def process_view(self, request, *view):
        if "fail" in request.GET:
            try:
                {}[request.POST["draft"]]
            except KeyError as error:
                raise ValueError(request.POST["draft"]) from error


if __name__ != "tests.sandbox.failing_server":  # run as a program, or as a worker of that program
    MIDDLEWARE.append("tests.sandbox.failing_server.FailOnRequest")
if __name__ == "__main__":
    sys.exit(main())
