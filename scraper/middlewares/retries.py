"""Scrapy's retries, with a pause before each one."""

import asyncio

from scrapy import Request
from scrapy.downloadermiddlewares.retry import RetryMiddleware, get_retry_request
from scrapy.http import Response

from scraper.http.responses import LONGEST_RETRY_AFTER, has_lost_data, is_challenge, retry_after
from scraper.transport.errors import is_tls_error

FIRST_BACK_OFF = 0.5  # seconds, doubled for each retry
_LONGEST_BACK_OFF = 60  # seconds, however high RETRY_TIMES is


class PatientRetry(RetryMiddleware):
    """Never retries a challenge, a failed handshake, or a site that asks for a long wait."""

    async def process_response(self, request: Request, response: Response) -> Request | Response:  # type: ignore[override]
        if response.status == 200 and has_lost_data(response) and not request.meta.get("dont_retry"):
            assert self.crawler.spider
            retry = get_retry_request(request, spider=self.crawler.spider, reason="data loss")
            return await _after_a_pause(retry) if retry else response
        if response.status not in self.retry_http_codes:
            return response
        if is_challenge(response) or retry_after(response) > LONGEST_RETRY_AFTER:
            return response
        result = super().process_response(request, response)
        return await _after_a_pause(result) if isinstance(result, Request) else result

    async def process_exception(self, request: Request, exception: Exception) -> Request | None:  # type: ignore[override]
        result = None if is_tls_error(exception) else super().process_exception(request, exception)
        return await _after_a_pause(result) if isinstance(result, Request) else None


async def _after_a_pause(retry: Request) -> Request:
    await asyncio.sleep(min(FIRST_BACK_OFF * 2 ** (retry.meta["retry_times"] - 1), _LONGEST_BACK_OFF))
    return retry
