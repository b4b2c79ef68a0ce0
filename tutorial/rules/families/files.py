"""Images, PDFs and search results, wherever they stand."""

from collections.abc import Callable, Iterator
from typing import TypeVar

from tutorial.rules.blocks import Block, parse_blocks
from tutorial.rules.family import Family
from tutorial.rules.images import read_image
from tutorial.rules.pdfs import Pdf, decode, read_pdf
from tutorial.rules.report import Finding
from tutorial.rules.request import Request
from tutorial.rules.shapes import shape
from tutorial.rules.target import (
    may_have_long_window,
    platform_of,
    refused_by_strict_version,
    rejected,
    rejected_if,
    uncertain,
)
from tutorial.rules.tokens import fits_unscaled
from tutorial.rules.values import as_list, dig

_LONGEST_SIDE = 8000  # pixels
_MANY_IMAGES, _LONGEST_SIDE_OF_MANY = 20, 2000
_MOST_IMAGES, _MOST_IN_SHORT_WINDOW, _SHORT_WINDOW = 600, 100, 200_000  # PDF pages have the same limits

Reading = TypeVar("Reading")


def _request(request: Request) -> Iterator[Finding]:
    files = request.files
    images = [block for block in files if block.type == "image"]
    documents = [block for block in files if block.type == "document"]
    # The API may have left some out by the time that it counts.
    all_count = request.get("context_management") is None and not request.threshold_summary
    counted = len(images) + len(documents) * platform_of(request).documents_count_as_images
    pages = 0
    for block in images:
        if (data := _base64_of(block)) is not None:
            yield from _image(request, block, data, is_one_of_many=counted > _MANY_IMAGES, all_count=all_count)
    for block in documents:
        if (data := _base64_of(block)) is not None and dig(block.raw, "source", "media_type") == "application/pdf":
            pdf = _once(request, block, data, _pdf_in)
            yield from _pdf(block, data, pdf)
            pages += pdf.pages if pdf else 0
    yield from _count(request, len(images), pages, all_count=all_count)
    yield from _citations(request, files)


def _base64_of(block: Block) -> str | None:
    data = dig(block.raw, "source", "data")
    return data if type(data) is str and dig(block.raw, "source", "type") == "base64" else None


def _once(request: Request, block: Block, data: str, read: Callable[[str], Reading]) -> Reading:
    """Every later request of a log holds the same file."""
    memo = request.messages[block.message].memo
    memo.files = memo.files or {}
    if (key := (id(data), read)) not in memo.files:
        memo.files[key] = read(data)
    reading: Reading = memo.files[key]
    return reading


def _is_base64(data: str) -> bool:
    return decode(data) is not None


def _pdf_in(data: str) -> Pdf | None:
    content = decode(data)
    return None if content is None else read_pdf(content)


def _image(request: Request, block: Block, data: str, *, is_one_of_many: bool, all_count: bool) -> Iterator[Finding]:
    rule, source, declared = "image-data-refused", f"{block.path}.source", dig(block.raw, "source", "media_type")
    allowed = shape("image-source").variant("base64").fields["media_type"].choices
    image = _once(request, block, data, read_image)
    if data.startswith("data:"):
        yield rejected(rule, f"{source}.data", variant="prefixed")
    elif declared not in allowed:
        pass  # a fault of its fields
    elif image is None and not _once(request, block, data, _is_base64):
        yield uncertain(rule, f"{source}.data", variant="placeholder")
    elif image is None or image.media_type not in allowed:
        yield rejected(rule, f"{source}.data", variant="other")
    elif image.media_type != declared:
        yield rejected(rule, f"{source}.media_type", declared=declared, actual=image.media_type)
    megabytes = platform_of(request).max_image_mb
    if len(data) > megabytes * 2**20:
        params = {"variant": "bytes", "size": len(data), "megabytes": megabytes, "limit": megabytes * 2**20}
        yield rejected("image-too-large", f"{source}.data", **params)
    if image and image.width and image.height:
        size, side = {"width": image.width, "height": image.height}, max(image.width, image.height)
        if side > _LONGEST_SIDE:
            yield rejected("image-too-large", block.path, limit=_LONGEST_SIDE, **size)
        elif request.model and not fits_unscaled(**size, model=request.model) and _is_screenshot(request, block):
            yield rejected(
                "image-too-large", block.path, variant="screenshot", **size, **request.model.image_limits._asdict()
            )
        elif is_one_of_many and side > _LONGEST_SIDE_OF_MANY:
            yield rejected_if(
                all_count, "image-too-large", block.path, variant="many", limit=_LONGEST_SIDE_OF_MANY, **size
            )


def _is_screenshot(request: Request, image: Block) -> bool:
    """Whether it is returned to the computer or browser toolset."""
    holder = request.messages[image.message].blocks[int(image.path.split(".")[3])]
    call = request.first_call(holder.string("tool_use_id")) if holder.type == "tool_result" else None
    return call is not None and call.string("toolset_name") in ("computer", "browser")


def _pdf(block: Block, data: str, pdf: Pdf | None) -> Iterator[Finding]:
    rule, path = "pdf-unreadable", f"{block.path}.source.data"
    if data.startswith("data:"):
        yield rejected(rule, path, variant="prefixed")
    elif pdf is None:
        yield uncertain(rule, path, variant="placeholder")
    elif pdf.state != "sound":  # the API may read a file that pypdf does not
        yield rejected_if(pdf.state in ("other", "locked"), rule, path, variant=pdf.state)


def _count(request: Request, images: int, pages: int, *, all_count: bool) -> Iterator[Finding]:
    is_short = request.model is not None and request.model.context_tokens <= _SHORT_WINDOW
    limit = _MOST_IN_SHORT_WINDOW if is_short else _MOST_IMAGES
    if images + pages > limit:
        # No source says whether images and pages are added up.
        surely = _MOST_IMAGES if may_have_long_window(request) else limit
        params = {"images": images, "pages": pages, "limit": limit, "variant": "pages" if pages > limit else None}
        yield rejected_if(all_count and max(images, pages) > surely, "too-many-images", "messages", **params)


def _citations(request: Request, files: list[Block]) -> Iterator[Finding]:
    format_path, output_format = request.output_format
    for block in files:
        if output_format and dig(block.raw, "citations", "enabled") is True:
            path = f"{block.path}.citations"
            yield rejected_if(block.type == "document", "citations-with-format", path, field=format_path)
        if block.type == "search_result":
            for part in parse_blocks(as_list(block.raw.get("content")), f"{block.path}.content"):
                if part.raw.get("citations"):
                    yield from refused_by_strict_version(request, f"{part.path}.citations", "citations")


FAMILY = Family(request=_request)
