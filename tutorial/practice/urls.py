from django.urls import path

from tutorial.practice.views import api, lab

app_name = "practice"
urlpatterns = [
    path("lab/", lab.lab, name="lab"),
    path("lab/agent.py", lab.agent, name="agent"),
]
api_urlpatterns = [
    path("api/practice", api.create, name="practice-new"),
    path("api/practice/<slug:secret>", api.elsewhere, name="practice-url"),
    path("api/practice/<slug:secret>/v1/messages", api.messages),
    path("api/practice/<slug:secret>/v1/messages/count_tokens", api.count_tokens),
    path("api/practice/<slug:secret>/calls", api.calls),
    path("api/practice/<slug:secret>/<path:rest>", api.elsewhere),
]
