from django.urls import path

from tutorial.sandbox.views import api, drafts, handbook, paste, reference

app_name = "sandbox"
urlpatterns = [
    path("sandbox/", drafts.home, name="home"),
    path("sandbox/check/", drafts.check_draft, name="check"),
    path("sandbox/read/", paste.read_paste, name="read"),
    path("sandbox/send/", drafts.send, name="send"),
    path("sandbox/repair/", drafts.repair, name="repair"),
    path("sandbox/export/", drafts.export, name="export"),
    path("sandbox/share/", drafts.share, name="share"),
    path("rules/", reference.rule_index, name="rules"),
    path("rules/<slug:rule_id>/", reference.rule_page, name="rule"),
    path("models/", reference.model_table, name="models"),
    path("glossary/", handbook.glossary, name="glossary"),
    path("summary/", handbook.summary, name="summary"),
    path("search/", handbook.search_page, name="search"),
]
api_urlpatterns = [path("api/check", api.check_conversation)]
