import subprocess
import sys
import textwrap
from base64 import b64encode

import pytest

from tests.rules import pictures
from tutorial.rules import images
from tutorial.rules.images import Image, read_image


@pytest.mark.parametrize("kind", ["png", "jpeg", "gif", "webp", "bmp"])
def test_the_type_and_size_come_from_the_header(kind):
    assert read_image(getattr(pictures, kind)(9000, 31)) == Image(f"image/{kind}", 9000, 31)


@pytest.mark.parametrize("line", [10**9, 76, 63, 5])
def test_a_size_is_found_behind_metadata_and_line_breaks(line):
    data = pictures.jpeg(640, 480, metadata_segments=1)
    assert read_image("\r\n".join(textwrap.wrap(data, line))) == Image("image/jpeg", 640, 480)


def test_only_the_start_of_a_large_image_is_decoded(monkeypatch):
    lengths, decode = [], images.a2b_base64
    monkeypatch.setattr(images, "a2b_base64", lambda text: lengths.append(len(text)) or decode(text))
    assert read_image(pictures.png(50, 60) + "A" * 1_000_000) == Image("image/png", 50, 60)
    assert sum(lengths) < 200


@pytest.mark.parametrize("length", range(11, 32))
def test_a_header_that_is_cut_short_has_a_type_and_no_size(length):
    assert read_image(pictures.png(50, 60)[:length]) == Image("image/png", None, None)


@pytest.mark.parametrize(
    "data",
    ["", "A", "è\ud83d", "data:image/png;base64," + pictures.png(1, 1), b64encode(b"RIFF\0\0\0\0WAVEfmt ").decode()],
)
def test_anything_else_is_no_image(data):
    assert read_image(data) is None


def test_the_library_is_loaded_only_for_an_image():
    program = "import sys, tutorial.rules.images as i; i.read_image('AAAA'); sys.exit('imagesize' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
