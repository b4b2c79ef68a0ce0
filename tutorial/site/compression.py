"""Compress replies. With zlib, that is half of what a lesson page costs; ISA-L is ten times as fast."""

import secrets
from io import BytesIO

from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.middleware.gzip import GZipMiddleware
from django.utils.cache import patch_vary_headers
from isal.igzip import IGzipFile

WORTH_THE_SPEED = 2000  # bytes; below this the two libraries cost about the same
PACKED_ALREADY = ("font/", "application/gzip")


class CompressionMiddleware(GZipMiddleware):
    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        if response.has_header("Content-Encoding") or response.get("Content-Type", "").startswith(PACKED_ALREADY):
            return response
        wanted = "gzip" in request.META.get("HTTP_ACCEPT_ENCODING", "")
        if not (wanted and isinstance(response, HttpResponse) and len(response.content) > WORTH_THE_SPEED):
            return super().process_response(request, response)
        # Like Django, vary the length with a file name, so that it does not give away a secret in the page (BREACH).
        padding = "a" * secrets.randbelow(self.max_random_bytes)
        packed = BytesIO()
        with IGzipFile(padding, "wb", fileobj=packed) as file:
            file.write(response.content)
        response.content = packed.getvalue()
        response["Content-Length"] = packed.tell()
        response["Content-Encoding"] = "gzip"
        patch_vary_headers(response, ["Accept-Encoding"])
        return response
