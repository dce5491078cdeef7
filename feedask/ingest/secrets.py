"""What is secret in a source's address and headers, and how it is kept out of all that is stored or shown."""

import base64
import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from urllib.parse import quote, unquote, urlsplit, urlunsplit

from feedask.errors import FeedaskError

MASK = "***"
MIN_LENGTH = 6  # A shorter one would be found in ordinary words.
RANDOM_LENGTH = 16
_CREDENTIAL = re.compile(
    r"token|secret|auth(?!ors?$)|pass(?:word|wd|key)?$|pwd|credential|signature|cookie|(?:api|access|private|x)[_-]?key",
    re.IGNORECASE,
)
_MAYBE_CREDENTIAL = re.compile(r"(?:^|[_-])(?:k|key|code|sig|session|sid)$|[a-z]key$", re.IGNORECASE)
_UUID = re.compile(r"[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}", re.IGNORECASE)
_PUBLIC_HEADERS = ("user-agent", "referer", "origin", "host", "cache-control", "content-type")
_SEALED = re.compile(r"\{secret(\d+)\}")


def _looks_random(word: str) -> bool:
    """True of a token, and false of a name such as STM32F103C8T6_Bootloader or ESP32CameraWebServer."""
    mixed = "".join(part for part in re.split("[_-]", word) if not re.fullmatch(r"[A-Z]?[a-z]*|[A-Z]*|\d*", part))
    in_words = sum(map(len, re.findall("[A-Z][a-z]{3,}", mixed)))
    is_long_mix = len(mixed) >= RANDOM_LENGTH and bool(re.search(r"\d", mixed)) and in_words < len(mixed) / 2
    return is_long_mix or bool(_UUID.fullmatch(word))


def _is_secret(name: str, value: str) -> bool:
    """The one rule, for a parameter, a header, or a path's segment and the segment before it."""
    if _CREDENTIAL.search(name):
        return bool(value)
    if _MAYBE_CREDENTIAL.search(name):  # ?key=python is a search, and ?code=600519 a share.
        is_word = unquote(value).isalpha() and (len(value) < 11 or not unquote(value).isascii())
        return len(value) >= 8 and not is_word
    is_public_id = name.lower().endswith(("id", "list", "channel"))
    return not is_public_id and any(map(_looks_random, re.findall(r"[\w-]+", unquote(value), re.ASCII)))


def _in_address(url: str) -> list[str]:
    parts = urlsplit(url)
    found = [parts.password or parts.username or ""]
    found += [
        value
        for name, _, value in (p.partition("=") for p in parts.query.split("&"))
        if _is_secret(name, value or name)
    ]
    found += [pair for pair in parts.query.split("&") if "=" not in pair and _looks_random(pair)]
    segments = [re.sub(r"\.(?:xml|rss|atom|json)$", "", segment) for segment in parts.path.split("/")]
    for before, segment in pairwise(["", *segments]):
        # After /token/ may come a project's name, so there it takes a digit too.
        is_named = before.lower() in ("token", "key", "secret", "private", "channel") and re.search(r"\d", segment)
        if _is_secret(before if is_named else "", segment):
            found.append(segment)
    return found


def _in_header(name: str, value: str) -> list[str]:
    """Whatever a person adds by hand is a credential, but for the few headers that describe the request."""
    if name.lower() in _PUBLIC_HEADERS or name.lower().startswith("accept"):
        return []
    if name.lower() == "cookie":
        return [crumb.partition("=")[2] for crumb in value.split(";") if len(crumb.partition("=")[2]) >= 8]
    return value.split()[-1:]


@dataclass(frozen=True, repr=False)
class Secrets:
    values: tuple[str, ...] = ()

    @classmethod
    def of(cls, url: str, headers: dict[str, str] | None = None, more: Iterable[str] = ()) -> "Secrets":
        parts = urlsplit(url)
        found = [*_in_address(url), *more]
        if parts.password:
            found.append(base64.b64encode(unquote(f"{parts.username}:{parts.password}").encode()).decode())
        found += [secret for header in (headers or {}).items() for secret in _in_header(*header)]
        spellings = (each for secret in found for each in (secret, unquote(secret), quote(unquote(secret), safe="")))
        return cls(tuple(dict.fromkeys(each for each in spellings if len(each) >= MIN_LENGTH)))

    def after_redirect(self, url: str) -> "Secrets":
        return Secrets(tuple(dict.fromkeys(self.values + Secrets.of(url).values)))

    def mask(self, text: str) -> str:
        for secret in sorted(self.values, key=len, reverse=True):
            if secret in text:
                text = text.replace(secret, MASK)
        return text

    def mask_link(self, url: str) -> str:
        """A parameter that holds a secret is dropped, so that the link may still work."""
        if not self.values or (masked := self.mask(url)) == url:
            return url
        address, _, query = masked.partition("?")
        kept = "&".join(pair for pair in query.split("&") if MASK not in pair)
        return f"{address}?{kept}" if kept else address

    def seal(self, url: str) -> str | None:
        """An address fit to store, which `unseal` restores. None if it has a secret that the source's own lacks."""
        url = _without_login(url)
        if not set(filter(None, _in_address(url))) <= set(self.values):
            return None
        for n, secret in enumerate(self.values):
            url = url.replace(secret, f"{{secret{n}}}")
        return url

    def unseal(self, url: str) -> str:
        return _SEALED.sub(lambda slot: "".join(self.values[int(slot[1]) :][:1]), url)


def _without_login(url: str) -> str:
    return urlunsplit(urlsplit(url)._replace(netloc=urlsplit(url).netloc.rpartition("@")[2]))


def without_secrets(url: str) -> str:
    """The address with no login and no credential, however short. A ${VARIABLE} is no secret, and stays."""
    parts = urlsplit(_without_login(url))
    pairs = (pair.partition("=") for pair in parts.query.split("&"))
    query = "&".join("".join(pair) for pair in pairs if "${" in pair[2] or not _is_secret(pair[0], pair[2] or pair[0]))
    path = Secrets.of(parts.path).mask(parts.path)
    cleaned = parts._replace(path=path, query=query)
    return url if cleaned == urlsplit(url) else urlunsplit(cleaned)


def masked(error: FeedaskError, secrets: Secrets) -> FeedaskError:
    """The same error, fit to show: its message may quote a page that repeats the address."""
    if (message := secrets.mask(str(error))) != str(error):
        error.args = (message,)
    return error
