from django.urls import path

from tutorial.sandbox import api, handbook, paste, reference, views

app_name = "sandbox"
urlpatterns = [
    path("sandbox/", views.home, name="home"),
    path("sandbox/check/", views.check_draft, name="check"),
    path("sandbox/read/", paste.read_paste, name="read"),
    path("sandbox/send/", views.send, name="send"),
    path("sandbox/repair/", views.repair, name="repair"),
    path("sandbox/export/", views.export, name="export"),
    path("sandbox/share/", views.share, name="share"),
    path("rules/", reference.rule_index, name="rules"),
    path("rules/<slug:rule_id>/", reference.rule_page, name="rule"),
    path("models/", reference.model_table, name="models"),
    path("glossary/", handbook.glossary, name="glossary"),
    path("summary/", handbook.summary, name="summary"),
    path("search/", handbook.search_page, name="search"),
]
api_urlpatterns = [path("api/check", api.check_conversation)]
