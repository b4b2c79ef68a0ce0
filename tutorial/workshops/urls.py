from django.urls import path, register_converter
from django.urls.converters import StringConverter

from tutorial.workshops.views import joining, phone, planning, polling, presenting


class RoomKey(StringConverter):
    regex = "[0-9a-f]{32}"


register_converter(RoomKey, "room")

app_name = "workshops"
urlpatterns = [
    path("join/", joining.enter_code, name="enter_code"),
    path("join/<slug:code>/", joining.join, name="join"),
    path("room/<room:key>/", phone.phone, name="phone"),
    path("room/<room:key>/pulse/", polling.poll, name="poll"),
    path("room/<room:key>/answer/", phone.answer, name="answer"),
    path("room/<room:key>/repair/<str:item>/check/", phone.check, name="check"),
    path("room/<room:key>/lab/<str:item>/run/", phone.run_lab, name="run_lab"),
    path("host/workshops/", planning.home, name="home"),
    path("host/workshops/plans/", planning.new, name="new_plan"),
    path("host/workshops/plans/<int:number>/", planning.edit, name="edit_plan"),
    path("host/workshops/plans/<int:number>/delete/", planning.delete, name="delete_plan"),
    path("host/workshops/plans/<slug:name>/copy/", planning.copy, name="copy_plan"),
    path("host/workshops/plans/<slug:name>/start/", planning.start, name="start"),
    path("host/workshops/plans/<slug:name>/handout/", planning.printout, {"kind": "handout"}, name="handout"),
    path("host/workshops/plans/<slug:name>/notes/", planning.printout, {"kind": "notes"}, name="notes"),
    path("host/workshops/<room:key>/", presenting.screen, {"name": "console"}, name="console"),
    path("host/workshops/<room:key>/projector/", presenting.screen, {"name": "projector"}, name="projector"),
    path("host/workshops/<room:key>/people/", presenting.roster, name="roster"),
    path("host/workshops/<room:key>/move/", presenting.move, name="move"),
    path("host/workshops/<room:key>/spotlight/", presenting.spotlight, name="spotlight"),
    path("host/workshops/<room:key>/lock/", presenting.lock, name="lock"),
    path("host/workshops/<room:key>/remove/", presenting.remove, name="remove"),
    path("host/workshops/<room:key>/results.csv", presenting.export, name="export"),
    path("host/workshops/<room:key>/delete/", presenting.delete, name="delete"),
]
