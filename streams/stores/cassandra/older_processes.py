"""Keeps a keyspace at its format while processes of an earlier release use it. They read the version only at start."""

import msgspec
from cassandra.cluster import Session

from streams.errors import Misconfigured
from streams.names import SECOND, digest, now
from streams.settings.stores import Cassandra

SILENT_SECONDS = 60
"""A process that was killed counts as gone after this long."""

_HEARTBEATS = "SELECT value FROM plain_entries WHERE name = 'heartbeats' AND part = %s AND bucket = 0"


class _Heartbeat(msgspec.Struct):
    """As every release has written it."""

    command: str
    host: str
    pid: int
    at: int
    stopped: bool = False


def refuse_while_any_runs(session: Session, settings: Cassandra, found: int, wanted: int) -> None:
    """Call before a migration. Whoever has a heartbeat then is older, or it would have migrated the keyspace itself."""
    if "plain_entries" not in session.cluster.metadata.keyspaces[settings.keyspace].tables:
        return
    rows = session.execute(_HEARTBEATS, [digest(settings.prefix, "all")])
    beats = [msgspec.json.decode(value, type=_Heartbeat) for (value,) in rows]
    if alive := [beat for beat in beats if not beat.stopped and now() - beat.at < SILENT_SECONDS * SECOND]:
        names = ", ".join(f"{beat.command} on {beat.host} (process {beat.pid})" for beat in alive[:10])
        raise Misconfigured(
            "Cassandra",
            f"the keyspace {settings.keyspace} must go from format {found} to {wanted}, which an earlier release "
            f"cannot read, and that release still runs: {names}. Stop all its workers, servers and commands first; "
            f"their work waits in Kafka. One that was killed counts as running for {SILENT_SECONDS} seconds.",
        )
