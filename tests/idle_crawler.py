import asyncio
from contextlib import asynccontextmanager

from scrapy import Spider

from scraper.launch.reactor import run_spider


@asynccontextmanager
async def open_crawler(settings):
    """Yield a running crawler with nothing to do, for a coroutine that makes its own requests."""
    opened = asyncio.get_running_loop().create_future()
    released = asyncio.Event()

    class Idle(Spider):
        name = "idle"

        async def start(self):
            opened.set_result(self.crawler)
            await released.wait()
            async for request in super().start():
                yield request

    crawling = asyncio.create_task(run_spider(Idle, settings))
    try:
        await asyncio.wait([opened, crawling], return_when=asyncio.FIRST_COMPLETED)
        yield opened.result() if opened.done() else crawling.result()
    finally:
        released.set()
        await crawling
