"""An image's stand-in starts with a new header, because its type and size decide its tokens and the API's limits."""

from base64 import b64encode
from struct import pack

from tutorial.rules.images import read_image


def blank_header(data: str) -> str:
    """Base64 that says what `data` says of its type, width and height, and no more. Empty if it does not say."""
    image = read_image(data)
    if not (image and image.width and image.height):
        return ""
    width, height = image.width, image.height
    match image.media_type:
        case "image/png":
            header = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + pack(">LL", width, height) + b"\x08\0\0"
        case "image/jpeg":
            header = b"\xff\xd8\xff\xc0\0\x0b\x08" + pack(">HH", height, width) + b"\x01\0\0"
        case "image/gif":
            header = b"GIF89a" + pack("<HH", width, height) + b"\0\0"
        case "image/webp":
            sides = (width - 1).to_bytes(3, "little") + (height - 1).to_bytes(3, "little")
            header = b"RIFF\0\0\0\0WEBPVP8X\n\0\0\0\0\0\0\0" + sides
        case _:
            return ""
    return b64encode(header).decode()
