from django.urls import path, re_path

from tutorial.practice.views import api, lab

app_name = "practice"
urlpatterns = [
    path("lab/", lab.lab, name="lab"),
    path("lab/agent.py", lab.agent, name="agent"),
]
# Some clients add `/v1` to a base URL, and others expect it there already.
_MESSAGES = r"^api/practice/(?P<secret>[-a-zA-Z0-9_]+)(?:/v1){0,2}/messages"
api_urlpatterns = [
    path("api/practice", api.create, name="practice-new"),
    path("api/practice/<slug:secret>", api.elsewhere, name="practice-url"),
    re_path(rf"{_MESSAGES}\Z", api.messages),
    re_path(rf"{_MESSAGES}/count_tokens\Z", api.count_tokens),
    path("api/practice/<slug:secret>/calls", api.calls),
    path("api/practice/<slug:secret>/<path:rest>", api.elsewhere),
]
