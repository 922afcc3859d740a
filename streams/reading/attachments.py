"""Files inside files: a mail's attachments, and what is merged into or embedded in an office file."""

import hashlib
import tempfile
from pathlib import Path
from pkgutil import resolve_name

from msgspec.structs import replace

from streams.errors import BadInput
from streams.flows import Decoder
from streams.names import printable
from streams.reading.draft import Draft
from streams.reading.kinds import HEAD, Kind, kind_of
from streams.reading.notices import Notices, unread_attachment
from streams.reading.options import Options, check_pages
from streams.settings import Limits
from streams.text.body import Body

_DEEPEST = 5
_PAGES_AT_ONCE = 16


def attach(draft: Draft, name: str, content: bytes, limits: Limits, options: Options, is_named: bool = True) -> None:
    """Adds the file's text, under its name, or else a warning that says why not."""
    name = printable(name)[-255:]
    try:
        body = read(name, content, limits, options)
    except BadInput as error:
        draft.notices.add(unread_attachment(name, str(error)))
    else:
        draft.include(body, name if is_named else None)


def read(name: str, content: bytes, limits: Limits, options: Options) -> Body:
    """The text of a file within the one that `options` are for. Raises BadInput."""
    if options.depth >= _DEEPEST:
        raise BadInput(f"It lies within more than {_DEEPEST} other files.")
    kind = kind_of(name, content[:HEAD], briefly=True)
    try:
        if kind.reader:
            return resolve_name(kind.reader)(content, limits, options._replace(depth=options.depth + 1))
        return _from_pages(kind, content, limits, options.decoder)
    except (BadInput, MemoryError):
        raise
    except Exception as error:  # One attachment must not cost the file that holds it.
        raise BadInput("It may be damaged.") from error


def _from_pages(kind: Kind, content: bytes, limits: Limits, decoder: Decoder) -> Body:
    from streams.reading import paged
    from streams.reading.assembly import assemble
    from streams.reading.layout import compose

    with tempfile.TemporaryDirectory() as folder:
        count = paged.inspect(content, kind.mime, None, Path(folder, "unlocked"))
    check_pages(count, limits)
    pages, key = [], hashlib.sha256(content).hexdigest()
    for first in range(1, count + 1, _PAGES_AT_ONCE):
        numbers = range(first, min(first + _PAGES_AT_ONCE, count + 1))
        pages += compose([page for page, _ in paged.read_pages(key, content, kind.mime, numbers, decoder, limits)])
    body = assemble(pages)
    notices = Notices()
    for page in pages:
        if doubt := page.error or page.warning:
            notices.add(doubt, f"page {page.page_num}")
    return replace(body, warnings=body.warnings + notices.warnings())
