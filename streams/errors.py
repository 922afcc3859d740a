"""The kinds of failure. The kind decides what happens next, and the message is written for the user."""


class PagetrailError(Exception):
    """A failure whose message names its cause."""


class UsageError(PagetrailError):
    """A wrong argument, setting or flow. Nothing was started."""


class NotFound(PagetrailError):
    """No such document, object or dead letter, for this user and collection."""


class Conflict(PagetrailError):
    """Somebody else changed the same thing meanwhile. Nothing was saved."""


class BadInput(PagetrailError):
    """Trying again cannot help. The chunk fails if the record is about one, and otherwise the document."""


class Fatal(BadInput):
    """Every other chunk would fail the same way, so the whole document fails at once."""


class Unforeseen(BadInput):
    """An error that the code did not expect. It counts as the document's, unless several in a row meet it."""

    def __init__(self, stage: str, error: Exception) -> None:
        super().__init__(f"{stage} failed: {type(error).__name__}: {error}")
        self.kind = type(error).__name__


class Unavailable(PagetrailError):
    """A dependency cannot be reached. Stages wait for it and acknowledge nothing meanwhile."""

    def __init__(self, dependency: str, reason: object) -> None:
        super().__init__(dependency, reason)
        self.dependency = dependency

    def __str__(self) -> str:
        return "{} is unavailable: {}".format(*self.args)


class Misconfigured(Unavailable):
    """The server answers, but refuses these settings or this release.

    No document is to blame, so stages wait as in an outage, and carry on once a right or a key has been restored.
    """

    def __str__(self) -> str:
        return "{} cannot be used: {}".format(*self.args)


class Damaged(Unavailable):
    """A store's own files cannot be read. No document is to blame."""

    def __init__(self, reason: str) -> None:
        super().__init__("The database", reason)

    def __str__(self) -> str:
        return self.args[1]


class DiskFull(Unavailable):
    """The local disk has no room. Stages wait for some, and deleting still works."""

    def __init__(self, path: object) -> None:
        super().__init__("The disk", path)

    def __reduce__(self) -> tuple[type, tuple[object]]:
        return DiskFull, (self.args[1],)

    def __str__(self) -> str:
        return f"The disk that holds {self.args[1]} is full. Free some space and run the command again."
