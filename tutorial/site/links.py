"""Addresses that are handed to other people."""

import segno
from django.conf import settings
from django.http import HttpRequest
from django.http.request import split_domain_port
from markupsafe import Markup

from tutorial.site.environment import is_loopback


def shared_url(request: HttpRequest, path: str) -> str:
    """The address at which another device reaches this path, even when the visitor came in on loopback."""
    if settings.PUBLIC_URL:
        return f"{settings.PUBLIC_URL}{path}"
    name, port = split_domain_port(request.get_host())
    if settings.NETWORK_NAMES and is_loopback(name):
        return f"http://{settings.NETWORK_NAMES[0]}{f':{port}' if port else ''}{path}"
    return request.build_absolute_uri(path)


def qr_code(address: str) -> Markup:
    return Markup(segno.make_qr(address, error="m").svg_inline(omitsize=True, light="#fff", svgclass="qr"))


def others_can_reach() -> bool:
    return bool(settings.PUBLIC_URL or settings.NETWORK_NAMES)
