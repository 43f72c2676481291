"""Which proxy the environment, or else the system, names for a URL."""

from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass


def proxy_for(url: str) -> str | None:
    """Return the proxy for the URL's scheme, or else `all_proxy`, unless `no_proxy` covers its host."""
    parts, proxies = urlsplit(url), getproxies()
    proxy = proxies.get(parts.scheme) or proxies.get("all")
    if not proxy or proxy_bypass(parts.netloc.rpartition("@")[2]):
        return None
    scheme, _, place = proxy.strip().rpartition("://")
    # Clash Verge and GNOME write socks:// for version 5.
    return f"{'socks5' if scheme.lower() == 'socks' else scheme or 'http'}://{place}"
