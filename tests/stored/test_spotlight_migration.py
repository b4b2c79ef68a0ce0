"""0.1.0 kept the projected draft on the room, without saying whose it was."""

import pytest

from tests.stored.test_consent_migration import migrate
from tutorial.workshops.models import Repair


@pytest.mark.django_db(transaction=True)
def test_a_projected_draft_stays_up_as_its_authors(host):
    apps = migrate([("workshops", "0002_rename_sitting")])

    def create(model, **fields):
        return apps.get_model(model).objects.create(**fields)

    group = create("learning.LearnerGroup")
    room = create("workshops.Room", host_id=host.pk, group=group, steps=[], spotlight='"shown"')
    for name in ("other", "shown"):
        learner = create("people.Learner")
        seat = create("workshops.Seat", room=room, group=group, learner=learner, name=name, folded_name=name)
        create("workshops.Repair", seat=seat, request=f'"{name}"')
    migrate()
    assert dict(Repair.objects.values_list("seat__name", "projected")) == {"other": "", "shown": '"shown"'}
