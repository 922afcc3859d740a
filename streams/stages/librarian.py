"""Stores a submitted file and starts its run, or deletes a document."""

from streams.catalog.entries import Run
from streams.documents import transitions
from streams.documents.changes import Change
from streams.documents.librarian import Librarian, Request
from streams.documents.sources import Upload
from streams.documents.transitions import Order
from streams.documents.work import remaining
from streams.errors import BadInput, NotFound, UsageError
from streams.names import check_id, check_name, check_scope, default_id, now, printable
from streams.records import Scope, Submission
from streams.services import Services
from streams.stages import Outputs
from streams.stores.buckets import Address

_YEAR_2000 = 946_684_800 * 10**6
_CLOCK_SKEW = 3600 * 10**6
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


def _request_time(submission: Submission) -> int:
    """A time in another unit would make this request, or every later one, count as outdated."""
    requested_at = submission.submitted_at or now()
    if not _YEAR_2000 < requested_at < now() + _CLOCK_SKEW:
        raise BadInput(f"The request's time, {requested_at}, is not a recent time in microseconds since 1970.")
    return requested_at


async def admit(submission: Submission, librarian: Librarian) -> Outputs:
    services, requested_at = librarian.services, _request_time(submission)
    try:
        scope = check_scope(Scope(submission.user or "default", submission.collection or "default"))
        doc_id = await _document_id(submission)
        if submission.remove:
            if gone := await librarian.delete(scope, doc_id, requested_at):
                yield transitions.event(gone, deleted=True)
            return
        flow_name = check_name("flow name", submission.flow or services.settings.default_flow)
        flow = await services.flows.named(scope.user, flow_name)
        request = Request(scope, doc_id, flow, Order(requested_at), _change(submission))
        run = await _submit(submission, request, librarian)
    except UsageError as error:
        raise BadInput(str(error)) from error
    if run is None:  # A newer request came first. The producer learns how the document stands.
        entry = await services.catalog.document(scope, doc_id)
        if entry and entry.wanted:
            yield transitions.event(entry.wanted)
        return
    if run.finished or run.state == "processing":  # Otherwise the remaining work opens with this event.
        yield transitions.event(run)
    if run.state == "failed":
        raise Refused(run, run.error)
    async for record in remaining(services, run):
        yield record


def _change(submission: Submission) -> Change:
    return Change.of(
        title=submission.title,
        attributes=submission.attributes,
        aliases=submission.aliases,
        work=submission.work,
        effective=submission.effective,
        until=submission.until,
    )


async def _document_id(submission: Submission) -> str:
    if submission.id:
        return check_id(submission.id)
    if submission.uri:
        return default_id(printable(submission.name), submission.uri)
    if submission.remove:
        raise BadInput("A removal needs an id or a uri.")
    return await Upload(submission.name, submission.data or b"").default_id()


async def _submit(submission: Submission, request: Request, librarian: Librarian) -> Run | None:
    name, data, uri = printable(submission.name)[-255:], submission.data, submission.uri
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
        return await librarian.refuse(request, upload, str(error))
    return await librarian.add_object(request, upload, listed)
