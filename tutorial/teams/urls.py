from django.urls import path

from tutorial.people.views import home

app_name = "teams"
urlpatterns = [path("host/cohorts/", home, name="cohorts")]
