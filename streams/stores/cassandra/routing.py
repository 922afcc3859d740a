"""Chooses the node that coordinates a request."""

import time
from collections.abc import Iterable, Iterator

from cassandra.cluster import EXEC_PROFILE_DEFAULT, Session
from cassandra.policies import DCAwareRoundRobinPolicy, TokenAwarePolicy
from cassandra.pool import Host
from cassandra.query import Statement

DOUBT_SECONDS = 30


class Routing(TokenAwarePolicy):
    """A replica of the request's partition, and last those nodes that have lately failed a request.

    A node that is parted from the others still answers, so the driver takes it to be up, and would give it the same
    partitions for as long as that lasts.
    """

    def __init__(self, datacenter: str | None) -> None:
        super().__init__(DCAwareRoundRobinPolicy(datacenter or ""))
        self._doubted_until: dict[Host, float] = {}

    @staticmethod
    def of(session: Session) -> "Routing":
        return session.get_execution_profile(EXEC_PROFILE_DEFAULT).load_balancing_policy

    def doubt(self, nodes: Iterable[Host]) -> None:
        for node in nodes:
            self._doubted_until[node] = time.monotonic() + DOUBT_SECONDS

    def make_query_plan(self, working_keyspace: str | None = None, query: Statement | None = None) -> Iterator[Host]:
        doubted, now = [], time.monotonic()
        for node in super().make_query_plan(working_keyspace, query):
            if self._doubted_until.get(node, 0) > now:
                doubted.append(node)
            else:
                yield node
        yield from sorted(doubted, key=self._doubted_until.__getitem__)
