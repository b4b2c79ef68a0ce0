"""The headers of images of any size, as base64."""

import struct
from base64 import b64encode


def _encoded(data):
    return b64encode(data).decode()


def png(width, height):
    return _encoded(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + struct.pack(">LL", width, height) + b"\x08\x02" + bytes(7))


def jpeg(width, height, metadata_segments=0):
    metadata = (b"\xff\xe2\xff\xff" + bytes(0xFFFD)) * metadata_segments
    return _encoded(b"\xff\xd8" + metadata + b"\xff\xc0\0\x11\x08" + struct.pack(">HH", height, width) + bytes(10))


def gif(width, height):
    return _encoded(b"GIF89a" + struct.pack("<HH", width, height) + bytes(3))


def webp(width, height):
    sides = (width - 1).to_bytes(3, "little") + (height - 1).to_bytes(3, "little")
    return _encoded(b"RIFF\x16\0\0\0WEBPVP8X\n\0\0\0" + bytes(4) + sides)


def bmp(width, height):
    return _encoded(b"BM" + bytes(16) + struct.pack("<ll", width, height))
