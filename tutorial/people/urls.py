from django.urls import path

from tutorial.people import views

app_name = "people"
urlpatterns = [
    path("host/", views.home, name="host_home"),
    path("host/sign-in/", views.sign_in, name="sign_in"),
    path("host/sign-out/", views.sign_out, name="sign_out"),
    path("host/password/", views.change_password, name="password"),
    path("host/invitations/", views.invite, name="invite"),
    path("host/invitations/<slug:token>/", views.accept_invitation, name="invitation"),
    path("host/invitations/<slug:token>/withdraw/", views.withdraw_invitation, name="withdraw"),
]
