"""Keep links and redirects that come from a feed away from the user's own network."""

import socket
from collections.abc import Awaitable, Callable
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

import anyio

Resolver = Callable[[str], Awaitable[list[str]]]
FAKE_IPS = ip_network("198.18.0.0/15")  # What Clash and Surge answer for every public name.
_NAT64 = ip_network("64:ff9b::/96")
_LOCAL_SUFFIXES = (".localhost", ".local", ".internal", ".lan", ".home.arpa")


async def system_resolver(host: str) -> list[str]:
    found = await anyio.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(info[4][0]) for info in found))


def is_public(address: str) -> bool:
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        ip = IPv4Address(int(ip) & 0xFFFFFFFF) if ip in _NAT64 else ip.ipv4_mapped or ip.sixtofour or ip
    return ip in FAKE_IPS or (ip.is_global and not ip.is_multicast)


def looks_public(host: str) -> bool:
    """Judge by the name alone, for when a proxy does the resolving."""
    host = host.rstrip(".").lower()
    with suppress(OSError, ValueError):
        host = socket.inet_ntoa(socket.inet_aton(host))  # 0x7f.1 and 2130706433 are addresses too.
    try:
        return is_public(host)
    except ValueError:
        return "." in host and not host.endswith(_LOCAL_SUFFIXES)
