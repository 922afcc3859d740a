"""Stores a submitted file and starts its run, or deletes a document."""

import logging
from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager, nullcontext

from streams.catalog.entries import Run
from streams.catalog.table import ALL
from streams.documents import transitions
from streams.documents.changes import Change
from streams.documents.librarian import DROPPED, Librarian, Request
from streams.documents.sources import Upload
from streams.documents.transitions import Order
from streams.errors import BadInput, NotFound, UsageError
from streams.names import SECOND, check_id, check_name, check_scope, default_id, digest, now, printable
from streams.records import DocumentEvent, Metadata, Scope, Submission
from streams.services import Services
from streams.stages import Outputs
from streams.stores.buckets import Address

log = logging.getLogger(__name__)

_YEAR_2000 = 946_684_800 * 10**6
_WRONG_UNIT = 366 * 86400 * SECOND
"""A time this far ahead is in another unit, and no clock that is off."""
_URI_BYTES = 1200
"""S3 allows a key 1,024 bytes."""


class Refused(BadInput):
    """The message's dead letter belongs to this run, and goes when the document does."""

    def __init__(self, run: Run, reason: str | None) -> None:
        super().__init__(reason)
        self.run = run


def allowed_address(uri: str, services: Services) -> Address:
    """Raises BadInput unless the settings let a reference point there."""
    try:
        address = Address.parse(_checked(uri))
    except UsageError as error:
        raise BadInput(str(error)) from error
    if address.bucket not in services.settings.kafka.allowed_buckets:
        raise BadInput(f"The bucket {address.bucket!r} is not among kafka.allowed_buckets.")
    # Some servers and proxies resolve such parts, which would lead out of the place that was checked.
    if {"", ".", ".."} & {*address.key.replace("\\", "/").split("/")}:
        raise BadInput("A key must name one object, and cannot have an empty part, `.` or `..` between its slashes.")
    if services.stores.buckets.is_own(address):
        raise BadInput("A reference cannot point among Pagetrail's own objects.")
    return address


def _checked(uri: str) -> str:
    if not uri.startswith("s3://") or printable(uri) != uri or len(uri.encode()) > _URI_BYTES:
        raise BadInput(f"A uri has the form s3://bucket/key, unlike {uri[:80]!r}.")
    return uri


async def _request_time(submission: Submission, services: Services) -> int:
    """No later than its arrival, or a clock that is ahead would make every request until then count as outdated."""
    arrival, arrivals = now(), services.catalog.arrivals
    stamp = submission.submitted_at or arrival
    if not _YEAR_2000 < stamp < arrival + _WRONG_UNIT:
        raise BadInput(f"The request's time, {stamp}, is not a recent time in microseconds since 1970.")
    # A message that is delivered again keeps its first arrival.
    key = (
        f"{stamp:020d}/{digest(submission.user, submission.collection, submission.id, submission.uri, submission.name)}"
    )
    if first := await arrivals.get(ALL, key):
        return first
    if stamp > arrival:
        await arrivals.put(ALL, key, arrival)
    return min(stamp, arrival)


async def admit(submission: Submission, librarian: Librarian, warnings: Sequence[str] = ()) -> Outputs:
    """`warnings` are about the message that the submission came in."""
    services = librarian.services
    requested_at = await _request_time(submission, services)
    try:
        scope = check_scope(Scope(submission.user or "default", submission.collection or "default"))
        async with _document_id(submission, scope, librarian) as doc_id:
            if submission.remove:
                run, gone = None, await librarian.delete(scope, doc_id, requested_at)
            else:
                flow_name = check_name("flow name", submission.flow or services.settings.default_flow)
                flow, order = await services.flows.named(scope.user, flow_name), Order(requested_at)
                request = Request(scope, doc_id, flow, order, _change(submission), warnings=tuple(warnings))
                run, gone = await _submit(submission, request, librarian), None
    except UsageError as error:
        raise BadInput(str(error)) from error
    if gone:
        yield transitions.event(gone, deleted=True)
    elif run:
        yield transitions.event(run)
        if run.state == "failed":
            raise Refused(run, run.error)
        yield run
    elif (entry := await services.catalog.document(scope, doc_id)) and (entry.wanted or not submission.remove):
        yield _dropped(Metadata(doc_id, scope.user, scope.collection, ""), submission, entry.wanted)


def _dropped(where: Metadata, submission: Submission, standing: Run | None) -> DocumentEvent:
    """The producer learns that its request was not carried out, and how the document stands."""
    log.warning("%s: %s", where.id, DROPPED, extra={"user": where.user, "doc_id": where.id})
    gone = DocumentEvent(metadata=where, doc_name=submission.name, state="deleted", at=now())
    event = transitions.event(standing) if standing else gone
    event.warnings.append(DROPPED)
    return event


def _change(submission: Submission) -> Change:
    return Change.of(
        title=submission.title,
        attributes=submission.attributes,
        aliases=submission.aliases,
        work=submission.work,
        effective=submission.effective,
        until=submission.until,
    )


def _document_id(submission: Submission, scope: Scope, librarian: Librarian) -> AbstractAsyncContextManager[str]:
    if submission.id:
        return nullcontext(check_id(submission.id))
    if submission.uri:
        return nullcontext(default_id(printable(submission.name), submission.uri))
    if submission.remove:
        raise BadInput("A removal needs an id or a uri.")
    return librarian.upload_ids.taking(scope, Upload(_file_name(submission), submission.data or b""))


def _file_name(submission: Submission) -> str:
    return printable(submission.name)[-255:]


async def _submit(submission: Submission, request: Request, librarian: Librarian) -> Run | None:
    name, data, uri = _file_name(submission), submission.data, submission.uri
    if not name:
        raise BadInput("The submission needs a name.")
    if data is not None:  # A uri beside the data only says where the file came from.
        return await librarian.add(request, Upload(name, data, uri and _checked(uri)))
    if not uri:
        raise BadInput("The submission has neither data nor a uri.")
    address = allowed_address(uri, librarian.services)
    upload = Upload(name, b"", str(address))
    try:
        listed = await librarian.services.stores.buckets.head(address)
    except (BadInput, NotFound) as error:
        return await librarian.refuse_object(request, upload, str(error))
    return await librarian.add_object(request, upload, listed)
