from django.urls import path

from tutorial.people.views import home

app_name = "workshops"
urlpatterns = [path("host/workshops/", home, name="home")]
