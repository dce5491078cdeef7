"""Which proxy, if any, the environment names for an address."""

import re
import urllib.request
from contextlib import suppress
from ipaddress import ip_address, ip_network

import httpx


def proxy_for(url: httpx.URL, chosen: str = "") -> str | None:
    """`chosen` is a proxy that overrides the environment's, or "none"."""
    if chosen.lower() == "none":
        return None
    proxies = urllib.request.getproxies()
    general = proxies.get(url.scheme) or proxies.get("all")
    proxy = chosen or (general if general and not _is_exempt(url, proxies.get("no", "")) else None)
    if not proxy:
        return None
    # GNOME and Clash Verge write socks://, which httpx does not know.
    return re.sub("^socks://", "socks5://", proxy) if "://" in proxy else f"http://{proxy}"


def _is_exempt(url: httpx.URL, no_proxy: str) -> bool:
    """urllib knows hosts, suffixes and the system's settings, but not 10.0.0.0/8 or *.example.org."""
    for pattern in re.split(r"[,;\s]+", no_proxy.lower()):
        if pattern.startswith("*.") and f".{url.host}".endswith(pattern[1:]):
            return True
        with suppress(ValueError):
            if ip_address(url.host) in ip_network(pattern, strict=False):
                return True
    return bool(urllib.request.proxy_bypass(url.netloc.decode()))
