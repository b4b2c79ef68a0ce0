from django.urls import path

from tutorial.teams.views import cohorts, exports, joining, reports

app_name = "teams"
urlpatterns = [
    path("host/cohorts/", cohorts.cohorts, name="cohorts"),
    path("host/cohorts/new/", cohorts.create, name="create"),
    path("host/cohorts/<int:pk>/", reports.grid, name="grid"),
    path("host/cohorts/<int:pk>/questions/", reports.questions, name="questions"),
    path("host/cohorts/<int:pk>/people/<int:member>/", reports.person, name="person"),
    path("host/cohorts/<int:pk>/people/<int:member>/remove/", cohorts.remove, name="remove"),
    path("host/cohorts/<int:pk>/people.csv", exports.people, name="people_csv"),
    path("host/cohorts/<int:pk>/answers.csv", exports.answers, name="answers_csv"),
    path("host/cohorts/<int:pk>/settings/", cohorts.settings, name="settings"),
    path("host/cohorts/<int:pk>/link/", cohorts.change_link, name="link"),
    path("host/cohorts/<int:pk>/reuse/", cohorts.create, name="reuse"),
    path("host/cohorts/<int:pk>/delete/", cohorts.delete, name="delete"),
    path("cohorts/join/<slug:code>/", joining.join, name="join"),
    path("cohorts/<int:pk>/", joining.path, name="path"),
    path("cohorts/<int:pk>/share/", joining.share, name="share"),
    path("cohorts/<int:pk>/share-labs/", joining.share_labs, name="share_labs"),
    path("cohorts/<int:pk>/withdraw/", joining.withdraw, name="withdraw"),
    path("cohorts/<int:pk>/leave/", joining.leave, name="leave"),
]
