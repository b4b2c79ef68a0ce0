import shutil
from pathlib import Path

import pytest

from tutorial.course import load_course

LABS = {lab.name: lab for lab in load_course().labs.values()}
OTHERS = Path(__file__).with_name("others")
needs_node = pytest.mark.skipif(not shutil.which("node"), reason="TypeScript needs Node on PATH")
each_language = pytest.mark.parametrize("language", ["python", pytest.param("typescript", marks=needs_node)])
