import pytest

from tutorial.course.check_labs import code_runner


@pytest.fixture
def run(language, tmp_path):
    with code_runner(language, tmp_path) as run:
        yield run
