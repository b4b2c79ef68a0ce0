import pytest

from tutorial.workshops import rooms


@pytest.fixture
def presenter(visitor, host):
    return visitor(host)


@pytest.fixture
def room_of(host):
    return lambda *steps, **options: rooms.open_room(host, "Friday's workshop", steps, **options)
