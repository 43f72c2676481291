"""What all the requests for one page share: its redirects, its retries, and the robots.txt files on its way."""

from dataclasses import dataclass, field

from scrapy import Request

from extraction.messages import Message

TRIP = "faculty_trip"  # its key in `Request.meta`


@dataclass(slots=True)
class Trip:
    trusted: bool | None = None  # whether it may reach private IPs; with None, its first URL decides
    is_brief: bool = False  # whether it gets one short try, being for a page that the run can do without
    conditions: dict[str, str] = field(default_factory=dict)  # headers that ask for the page only if it has changed
    proxied: bool = False  # whether the latest request went through a proxy
    waited: float = 0  # seconds spent waiting for a turn
    insecure: dict[str, Message] = field(default_factory=dict)  # what was wrong with a connection, by host


def trip_of(request: Request) -> Trip:
    """Return the request's trip. One that isn't the crawl's own, as in `scrapy fetch`, begins a new one."""
    trip: Trip = request.meta.setdefault(TRIP, Trip())
    return trip
