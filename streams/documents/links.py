"""Addresses that open the web app with some words marked."""

from urllib.parse import urlencode

from streams.errors import UsageError
from streams.records import Scope
from streams.settings.server import Server


def _checksum(quote: str) -> str:
    """FNV-1a over UTF-16, in base 36, by which the web app tells whether the words still stand there."""
    total, digits = 0x811C9DC5, ""
    for unit in memoryview(quote.encode("utf-16-le", "surrogatepass")).cast("H"):
        total = (total ^ unit) * 0x01000193 & 0xFFFFFFFF
    while total or not digits:
        total, digit = divmod(total, 36)
        digits = "0123456789abcdefghijklmnopqrstuvwxyz"[digit] + digits
    return digits


def app_address(server: Server, url: str | None = None) -> str:
    """The given one, or else where `serve` listens."""
    if url and not url.startswith(("http://", "https://")):
        raise UsageError(f"The web app's address starts with http:// or https://, unlike {url[:80]!r}.")
    host = "127.0.0.1" if server.host in ("0.0.0.0", "::") else server.host
    return url or f"http://{f'[{host}]' if ':' in host else host}:{server.port}"


def to_words(address: str, scope: Scope, doc_id: str, start_pos: int, quote: str) -> str:
    query = {"id": doc_id, "start": start_pos, "end": start_pos + len(quote), "sum": _checksum(quote)}
    query |= {
        name: value for name, value in (("collection", scope.collection), ("user", scope.user)) if value != "default"
    }
    return f"{address.rstrip('/')}/#/document?{urlencode(query)}"
