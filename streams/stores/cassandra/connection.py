"""Opens a session and brings the keyspace up to date. Everything here blocks."""

import logging
import re
import ssl
import uuid
from collections.abc import Iterable, Sequence

from cassandra import ConsistencyLevel, InvalidRequest
from cassandra.auth import PlainTextAuthProvider
from cassandra.cluster import EXEC_PROFILE_DEFAULT, Cluster, ExecutionProfile, NoHostAvailable, Session
from cassandra.policies import ExponentialReconnectionPolicy
from cassandra.query import tuple_factory

from streams.errors import Misconfigured
from streams.settings.stores import Cassandra
from streams.stores.cassandra.older_processes import refuse_while_any_runs
from streams.stores.cassandra.routing import Routing
from streams.stores.cassandra.schema import VERSIONS
from streams.stores.faults import check_version

# The driver logs a traceback for every try during an outage, which reaches the user as Unavailable anyway.
logging.getLogger("cassandra").setLevel(logging.CRITICAL)

_CREATE_TABLE = re.compile(r"\s*CREATE TABLE IF NOT EXISTS (\w+)")


def _tls(settings: Cassandra) -> ssl.SSLContext:
    try:
        context = ssl.create_default_context(cafile=settings.ca_file)
        if settings.cert_file:
            context.load_cert_chain(settings.cert_file, settings.key_file)
    except ssl.SSLError as error:
        raise Misconfigured("Cassandra", f"ca_file, cert_file and key_file must be PEM files ({error}).") from error
    return context


def _cluster(settings: Cassandra) -> Cluster:
    profile = ExecutionProfile(
        load_balancing_policy=Routing(settings.datacenter),
        consistency_level=ConsistencyLevel.LOCAL_QUORUM,
        serial_consistency_level=ConsistencyLevel.LOCAL_SERIAL,
        request_timeout=settings.timeout_seconds,
        row_factory=tuple_factory,
    )
    password = settings.password.get_secret_value() if settings.password else None
    return Cluster(
        settings.hosts.split(","),
        settings.port,
        execution_profiles={EXEC_PROFILE_DEFAULT: profile},
        auth_provider=PlainTextAuthProvider(settings.username, password) if settings.username else None,
        ssl_context=_tls(settings) if settings.tls else None,
        protocol_version=4,  # Version 5 adds checksums that the driver works out in Python.
        reconnection_policy=ExponentialReconnectionPolicy(0.25, 2, max_attempts=None),
        # By default a node that has fallen silent keeps getting requests for a minute, and holds up every `prepare`.
        idle_heartbeat_interval=5,
        idle_heartbeat_timeout=10,
        prepare_on_all_hosts=False,
        connect_timeout=settings.timeout_seconds,
        control_connection_timeout=settings.timeout_seconds,
    )


def connect(settings: Cassandra, migrations: Sequence[Sequence[str]]) -> Session:
    cluster = _cluster(settings)
    try:
        session = _session(cluster, settings.datacenter)
        _use_keyspace(session, settings)
        define(session, [VERSIONS])
        found = max((version for (version,) in session.execute("SELECT version FROM versions")), default=0)
        check_version("Cassandra", f"the keyspace {settings.keyspace}", found, len(migrations))
        if 0 < found < len(migrations):
            refuse_while_any_runs(session, settings, found, len(migrations))
        for version, statements in enumerate(migrations[found:], found + 1):
            define(session, statements)
            session.execute("INSERT INTO versions (version) VALUES (%s)", [version])
    except BaseException:
        cluster.shutdown()
        raise
    return session


def _session(cluster: Cluster, datacenter: str | None) -> Session:
    try:
        return cluster.connect()
    except NoHostAvailable as error:
        centres = {host.datacenter for host in cluster.metadata.all_hosts()} - {None}
        if datacenter and centres and datacenter not in centres:
            reason = f"cassandra.datacenter must be one of: {', '.join(sorted(centres))}."
            raise Misconfigured("Cassandra", reason) from error
        raise


def _use_keyspace(session: Session, settings: Cassandra) -> None:
    """Not by the driver's metadata, which lists a keyspace while another process is still creating it."""
    try:
        session.set_keyspace(settings.keyspace)
    except InvalidRequest:
        _create_keyspace(session, settings)
        session.set_keyspace(settings.keyspace)


def _create_keyspace(session: Session, settings: Cassandra) -> None:
    copies = settings.replication
    if isinstance(copies, int) and copies > len(session.cluster.metadata.all_hosts()):
        raise Misconfigured("Cassandra", f"cassandra.replication is {copies}, more than there are nodes.")
    strategy = {"class": "NetworkTopologyStrategy"}
    replication = strategy | ({"replication_factor": copies} if isinstance(copies, int) else copies)
    session.execute(f'CREATE KEYSPACE IF NOT EXISTS "{settings.keyspace}" WITH replication = %s', [replication])


def _is_usable(session: Session, table: str) -> bool:
    """Not from the driver's metadata: that is always of the same node, which may be parted from the rest."""
    try:
        session.prepare(f"SELECT * FROM {table}")
    except InvalidRequest:
        return False
    return True


def define(session: Session, statements: Iterable[str]) -> None:
    """Runs DDL. A table that exists is left alone, so a role without the right to create can still use it."""
    for statement in statements:
        if table := _CREATE_TABLE.match(statement):
            if _is_usable(session, table[1]):
                continue
            # Two nodes that are asked at once would each pick a random id, and then disagree for good.
            table_id = uuid.uuid5(uuid.NAMESPACE_URL, f"pagetrail:{session.keyspace}.{table[1]}")
            statement += f" {'AND' if 'WITH' in statement.split() else 'WITH'} ID = '{table_id}'"
        session.execute(statement)
