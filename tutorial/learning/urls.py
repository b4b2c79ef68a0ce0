from django.urls import path

from tutorial.learning import exercises, pages, views

app_name = "learning"
urlpatterns = [
    path("", views.home, name="home"),
    path("lessons/", views.lessons, name="lessons"),
    path("lessons/<slug:slug>/", views.lesson, name="lesson"),
    path("lessons/<slug:slug>/<slug:page_slug>/", pages.page, name="page"),
    path("exercises/<str:item>/", exercises.check, name="exercise"),
    path("exercises/<str:item>/help/", exercises.give_help, name="help"),
]
