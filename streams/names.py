"""Ids and object keys."""

import hashlib
import json
import re
import time
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches
from functools import lru_cache
from pathlib import PurePosixPath

from streams.errors import UsageError
from streams.records import Scope

NAME_BYTES = 200
"""An id is one part of a path, and most file systems allow those 255 bytes."""

SECOND = 10**6
ABANDONED_AFTER = 6 * 3600 * SECOND
"""How long a request may take, with its upload, before the sweep takes what it wrote for abandoned."""

_IMAGE_KEY = re.compile(r"runs/(?P<part>[0-9a-f]{32})/(?P<doc>[^/]+)/pages/page_(?P<page>\d{1,9})\.(png|jpg)")


def now() -> int:
    """Microseconds since 1970: the unit of every time in records and the catalog."""
    return time.time_ns() // 1000


def digest(*parts: object) -> str:
    """32 hex digits that differ whenever any part does, whatever characters the parts hold."""
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]


def sibling_id(run_id: str, rest: str) -> str:
    """The runs of one file in one collection, and their parts, share the first half of their ids."""
    return run_id[:16] + rest[16:]


def same_file(run_id: str, other_id: str) -> bool:
    """So what cites one run, such as an answer or an image's path, holds for the other."""
    return run_id[:16] == other_id[:16]


def nearest(name: str, known: Iterable[str]) -> str:
    """A sentence to follow a message about a name that may be mistyped, or nothing."""
    folded = {each.casefold(): each for each in known}
    close = get_close_matches(name.casefold(), folded, 1, 0.5)
    return f" Did you mean {folded[close[0]]!r}?" if close else ""


@lru_cache(1024)
def scope_key(scope: Scope) -> str:
    return digest(scope.user, scope.collection)


def printable(name: str) -> str:
    """A file's name without control characters, or the lone surrogates that stand for undecodable bytes."""
    return "".join("\ufffd" if unicodedata.category(char) in ("Cc", "Cs") else char for char in name)


def default_id(name: str, origin: str) -> str:
    """A readable name and a short hash of where the file came from."""
    stem = unicodedata.normalize("NFC", PurePosixPath(name).stem)
    slug = re.sub(r"\W+", "-", stem)[:40].strip("-")
    return f"{slug or 'document'}-{digest(origin)[:10]}"


def check_name(what: str, name: str) -> str:
    if not name or printable(name) != name or len(name.encode()) > NAME_BYTES:
        raise UsageError(f"A {what} needs 1 to {NAME_BYTES} bytes and no control characters, unlike {name[:80]!r}.")
    return name


def check_scope(scope: Scope) -> Scope:
    return Scope(check_name("user name", scope.user), check_name("collection name", scope.collection))


def check_id(doc_id: str) -> str:
    if doc_id.strip() in (".", "..") or re.search(r"[/\\]", check_name("document id", doc_id)):
        raise UsageError(f"A document id cannot hold a slash or be only dots, unlike {doc_id!r}.")
    return doc_id


def page_id(doc_id: str, page_num: int) -> str:
    return f"{doc_id}/p{page_num}"


def source_key(object_id: str) -> str:
    return f"doc/{object_id}"


def run_prefix(run_id: str) -> str:
    """Every object of a run, or of one of its parts, is under this."""
    return f"runs/{run_id}/"


def image_key(part_id: str, doc_id: str, page_num: int, image_format: str) -> str:
    ending = "jpg" if image_format == "jpeg" else "png"
    return f"{run_prefix(part_id)}{doc_id}/pages/page_{page_num}.{ending}"


def image_owner(key: str) -> tuple[str, str, int] | None:
    """The document id, part id and page number in a page image's key, or None for any other text."""
    match = _IMAGE_KEY.fullmatch(key)
    return (match["doc"], match["part"], int(match["page"])) if match else None
