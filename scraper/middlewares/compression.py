"""Scrapy's decompression, with a check that the stream is complete."""

import zlib
from contextlib import suppress

from scrapy import Request
from scrapy.downloadermiddlewares.httpcompression import HttpCompressionMiddleware
from scrapy.http import Response

from scraper.http.failures import broke_off
from scraper.http.responses import DATA_LOSS, KEEP_PART, header

_WITH_HEADER, _RAW = 32 + zlib.MAX_WBITS, -zlib.MAX_WBITS  # zlib's names for the forms of a stream


class Decompression(HttpCompressionMiddleware):
    def process_request(self, request: Request) -> None:  # type: ignore[override]
        request.headers.setdefault("Accept-Encoding", "gzip, deflate")  # the encodings whose end we can check

    def process_response(self, request: Request, response: Response) -> Request | Response:  # type: ignore[override]
        is_deflated = header(response, "content-encoding").strip().lower() in ("gzip", "x-gzip", "deflate")
        try:
            plain = super().process_response(request, response)
        except (OSError, EOFError, zlib.error):
            raise broke_off() from None
        if not (is_deflated and response.body) or _comes_to_its_end(response.body):
            return plain
        if not KEEP_PART.items() <= request.meta.items():
            raise broke_off()
        return plain.replace(flags=[*plain.flags, DATA_LOSS])


def _comes_to_its_end(stream: bytes) -> bool:
    """Return whether the stream is complete. Scrapy has checked its size. Bad checksums are common, and harmless."""
    has_plain_header = stream.startswith(b"\x1f\x8b\x08\x00")
    for form, data in ((_WITH_HEADER, stream), (_RAW, stream[10:] if has_plain_header else stream)):
        with suppress(zlib.error):
            inflater = zlib.decompressobj(form)
            inflater.decompress(data)
            if inflater.eof:
                return True
    return False
