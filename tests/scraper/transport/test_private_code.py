"""The private parts of libraries that scraper/transport uses. If one moves, an override would silently do nothing."""

import ast
import inspect
import pkgutil
from importlib import import_module

import pytest
from scrapy.utils.misc import load_object

import scraper

DOWNLOADER = "scrapy.core.downloader.Downloader"
HTTP11 = "scrapy.core.downloader.handlers.http11"
AIOHTTP = "scrapy.core.downloader.handlers._aiohttp.AiohttpDownloadHandler"
REDIRECT = "scrapy.downloadermiddlewares.redirect.BaseRedirectMiddleware"
PROXY = "scrapy.downloadermiddlewares.httpproxy.HttpProxyMiddleware"
PLAYWRIGHT = "scrapy_playwright.handler.ScrapyPlaywrightDownloadHandler"
POOL = "twisted.web.client.HTTPConnectionPool"

METHODS = {
    (DOWNLOADER, "_get_slot"): "request spider",
    (DOWNLOADER, "_enqueue_request"): "request",
    (DOWNLOADER, "_process_queue"): "slot",
    (DOWNLOADER, "_wait_for_download"): "slot request queue_dfd",
    (POOL, "_putConnection"): "key connection",
    (f"{HTTP11}._LenientHTTPClientParser", "lineReceived"): "line",
    (f"{HTTP11}._LenientHTTPClientParser", "headerReceived"): "name value",
    (f"{HTTP11}._LenientHTTP11ClientProtocol", "request"): "request",
    (f"{HTTP11}._LenientHTTP11ClientFactory", "buildProtocol"): "addr",
    (AIOHTTP, "_make_request"): "request timeout",
    (REDIRECT, "_redirect"): "redirected request reason",
    (REDIRECT, "_redirect_request_using_get"): "request response redirect_url",
    (PROXY, "_get_proxy"): "url orig_type",
    (PROXY, "_set_proxy_and_creds"): "request proxy_url creds scheme",
    ("scrapy.downloadermiddlewares.cookies.CookiesMiddleware", "_process_cookies"): "cookies jar request",
    ("scrapy.core.scraper.Scraper", "_check_if_closing"): "",
    (PLAYWRIGHT, "_maybe_launch_in_thread"): "",
    (PLAYWRIGHT, "_maybe_launch_browser"): "",
    (PLAYWRIGHT, "_maybe_future_from_coro"): "coro",
}
STATE = {
    f"{HTTP11}.HTTP11DownloadHandler": "self._pool",
    POOL: "self._factory self._reactor self._timeouts",
    "twisted.web.client._HTTP11ClientFactory": "self._quiescentCallback",
    "twisted.web._newclient.HTTP11ClientProtocol": "self._parser",
    "twisted.web._newclient.HTTPClientParser": "self.bodyDecoder",
    AIOHTTP: "self._ssl_context self._session ._ssl_object",
    "aiohttp.TCPConnector": "self._resolver",
    PROXY: '"_scheme_proxy"',
    "scrapy.downloadermiddlewares.httpcompression.HttpCompressionMiddleware": "_DecompressionMaxSizeExceeded",
}


@pytest.mark.parametrize(("owner", "name"), METHODS)
def test_a_private_method_keeps_its_parameters(owner, name):
    parameters = list(inspect.signature(getattr(load_object(owner), name)).parameters)
    assert parameters[1:] == METHODS[owner, name].split()


@pytest.mark.parametrize("owner", STATE)
def test_a_class_still_uses_its_private_state(owner):
    source = inspect.getsource(load_object(owner))
    assert [name for name in STATE[owner].split() if name not in source] == []


def private_uses(module):
    """Yield the private names of libraries that the module imports, or that its classes inherit and use."""
    nodes = list(ast.walk(ast.parse(inspect.getsource(module))))
    for node in (node for node in nodes if isinstance(node, ast.ImportFrom)):
        yield from (path for alias in node.names if "._" in (path := f"{node.module}.{alias.name}"))
    used = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    used |= {node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)}
    ours = [kind for kind in vars(module).values() if inspect.isclass(kind) and kind.__module__ == module.__name__]
    for base in (base for kind in ours for base in kind.__mro__ if base.__module__.startswith(("scrapy", "twisted"))):
        inherited = {node.attr for node in ast.walk(ast.parse(inspect.getsource(base))) if hasattr(node, "attr")}
        yield from (name for name in used & {*inherited, *vars(base)} if name[0] == "_" and name[1] != "_")


def test_only_the_transport_folder_uses_private_code():
    names = (each.name for each in pkgutil.walk_packages(scraper.__path__, "scraper."))
    assert {name.split(".")[1] for name in names if any(private_uses(import_module(name)))} == {"transport"}
