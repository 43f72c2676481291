"""Which IPs belong to the user's own network."""

from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

Ip = IPv4Address | IPv6Address

# Proxies such as Clash, Surge and sing-box answer every name with a fake IP from these unused ranges.
_STAND_INS = (ip_network("198.18.0.0/15"), ip_network("240.0.0.0/4"))
_TRANSLATED = ip_network("64:ff9b::/96")
_LOCAL_ENDINGS = (".localhost", ".local", ".localdomain", ".internal", ".lan", ".home.arpa")


def is_private(ip: Ip) -> bool:
    if isinstance(ip, IPv6Address):
        inner = IPv4Address(ip.packed[-4:]) if ip in _TRANSLATED else ip.ipv4_mapped or ip.sixtofour
        return is_private(inner) if inner else not ip.is_global or ip.is_reserved or ip.is_site_local or ip.is_multicast
    return not ip.is_global or ip.is_multicast


def is_stand_in(ip: Ip) -> bool:
    return any(ip in stand_ins for stand_ins in _STAND_INS)


def sounds_local(host: str) -> bool:
    """Return whether the host is a bare name, has a local ending, or is an IP in a notation such as 0x7f.1."""
    name = host.rstrip(".")
    return "." not in name or name.endswith(_LOCAL_ENDINGS) or name.rpartition(".")[2][:1].isdigit()


def is_plainly_private(host: str) -> bool:
    """Return whether the host is private, as far as can be told without looking it up."""
    try:
        return is_private(ip_address(host))
    except ValueError:
        return sounds_local(host)
