"""Stores a submitted file and starts its run, or deletes a document."""

from streams.catalog.entries import Run
from streams.documents import requests, transitions
from streams.documents.objects import submit_object
from streams.documents.sources import Upload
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
    """The file became a failed run. Its dead letter belongs to that run, and goes when the document does."""

    def __init__(self, run: Run) -> None:
        super().__init__(run.error)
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


async def admit(submission: Submission, services: Services) -> Outputs:
    requested_at = _request_time(submission)
    try:
        scope = check_scope(Scope(submission.user or "default", submission.collection or "default"))
        doc_id = await _document_id(submission)
        if submission.remove:
            if gone := await requests.delete(services.catalog, scope, doc_id, requested_at):
                yield transitions.event(gone, deleted=True)
            return
        run = await _submit(submission, services, scope, doc_id, requested_at)
    except UsageError as error:
        raise BadInput(str(error)) from error
    if run is None:  # A newer request came first. The producer learns how the document stands.
        entry = await services.catalog.document(scope, doc_id)
        if entry and entry.wanted:
            yield transitions.event(entry.wanted)
        return
    if run.finished or run.chunks is not None:  # Otherwise the remaining work opens with this event.
        yield transitions.event(run)
    if run.state == "failed":
        raise Refused(run)
    async for record in remaining(services, run):
        yield record


async def _document_id(submission: Submission) -> str:
    if submission.id:
        return check_id(submission.id)
    if submission.uri:
        return default_id(printable(submission.name), submission.uri)
    if submission.remove:
        raise BadInput("A removal needs an id or a uri.")
    return await Upload(submission.name, submission.data or b"").default_id()


async def _submit(submission: Submission, services: Services, scope: Scope, doc_id: str, at: int) -> Run | None:
    name, data, uri = printable(submission.name)[-255:], submission.data, submission.uri
    if not name:
        raise BadInput("The submission needs a name.")
    flow_name = check_name("flow name", submission.flow or services.settings.default_flow)
    flow = await services.flows.named(scope.user, flow_name)
    if data is not None:  # A uri beside the data only says where the file came from.
        return await requests.submit(services, scope, doc_id, Upload(name, data, uri and _checked(uri)), flow, at)
    if not uri:
        raise BadInput("The submission has neither data nor a uri.")
    address = allowed_address(uri, services)
    try:
        listed = await services.stores.buckets.head(address)
    except (BadInput, NotFound) as error:
        return await requests.refuse(services, scope, doc_id, Upload(name, b"", uri), flow, at, str(error))
    return await submit_object(services, scope, doc_id, name, listed, flow, at)
