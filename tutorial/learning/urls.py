from django.urls import path

from tutorial.learning.views import assessment, course, drills, exercises, labs, pages, record, results, review

app_name = "learning"
urlpatterns = [
    path("", course.home, name="home"),
    path("lessons/", course.lessons, name="lessons"),
    path("lessons/<slug:slug>/", course.lesson, name="lesson"),
    path("lessons/<slug:slug>/<slug:page_slug>/", pages.page, name="page"),
    path("exercises/<str:item>/", exercises.check, name="exercise"),
    path("exercises/<str:item>/help/", exercises.give_help, name="help"),
    path("lessons/<slug:slug>/labs/<str:name>/", labs.page, name="lab"),
    path("labs/<str:item>/run/", labs.run, name="lab_run"),
    path("labs/<str:item>/help/", labs.give_help, name="lab_help"),
    path("labs/<str:item>/download/", labs.download, name="lab_download"),
    path("review/", review.review, name="review"),
    path("drills/", drills.drills, name="drills"),
    path("assessment/", assessment.overview, name="assessment"),
    path("assessment/results/<int:number>/", results.result, name="result"),
    path("assessment/results/<int:number>/<str:item>/", results.explanation, name="explanation"),
    path("assessment/<str:item>/", assessment.task, name="task"),
    path("assessment/<str:item>/draw/", assessment.redraw, name="redraw"),
    path("assessment/<str:item>/hand-in/", assessment.hand_in, name="hand_in"),
    path("me/", record.own_page, name="record"),
    path("me/link/<str:token>/", record.link, name="link"),
    path("me/replace-link/", record.replace_link, name="replace_link"),
    path("me/export/", record.export, name="export"),
    path("me/import/", record.import_record, name="import"),
    path("me/leave/", record.leave, name="leave"),
    path("me/delete/", record.delete, name="delete"),
]
