"""The worker behind which a learner's code runs. A view serves it, so that it never comes without its policy."""

from csp.constants import NONE, UNSAFE_EVAL
from csp.decorators import csp
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe


@require_safe
@csp({"default-src": [NONE], "script-src": ["data:", UNSAFE_EVAL], "worker-src": ["data:"]})
def worker(request: HttpRequest) -> HttpResponse:
    return HttpResponse((settings.STATIC_ROOT / "js/labs/gate.js").read_bytes(), "text/javascript")
