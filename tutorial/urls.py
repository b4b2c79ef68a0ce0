"""Pages live under a language; what programs call does not."""

from django.conf.urls.i18n import i18n_patterns
from django.urls import include, path

from tutorial.learning.views import lab_worker
from tutorial.practice import urls as practice_urls
from tutorial.sandbox import urls as sandbox_urls
from tutorial.site import views

urlpatterns = [
    *i18n_patterns(
        path("", include("tutorial.learning.urls")),
        path("", include(sandbox_urls)),
        path("", include(practice_urls)),
        path("", include("tutorial.people.urls")),
        path("", include("tutorial.teams.urls")),
        path("", include("tutorial.workshops.urls")),
    ),
    *practice_urls.api_urlpatterns,
    *sandbox_urls.api_urlpatterns,
    path("labs/worker.js", lab_worker.worker, name="lab_worker"),
    path("healthz", views.health),
]

handler400 = views.bad_request
handler403 = views.forbidden
handler404 = views.not_found
handler500 = views.server_error
