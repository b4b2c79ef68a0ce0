import pytest

from tests.stored.test_consent_migration import RELEASED, migrate
from tutorial.learning.models import Enrolment


@pytest.mark.django_db(transaction=True)
def test_namesakes_keep_the_numbers_that_their_lead_knew():
    apps = migrate(RELEASED)
    one, other = (apps.get_model("learning.Sitting").objects.create(lessons=["one"]) for _ in range(2))
    for sitting, name in [(one, "Sam"), (one, "Ada"), (other, "Sam"), (one, "Sam"), (one, "Sam")]:
        sitting.enrolments.create(name=name, learner=apps.get_model("people.Learner").objects.create())
    migrate()
    assert list(Enrolment.objects.order_by("pk").values_list("number", flat=True)) == [1, 1, 1, 2, 3]
