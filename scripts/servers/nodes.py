"""Kafka or Cassandra on three nodes, each on a loopback address of its own. Only Linux has those by default."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path

from scripts.servers.cassandra import Cassandra
from scripts.servers.kafka import Kafka
from scripts.servers.network import Network, relayed
from scripts.servers.server import Ports, Server

HOSTS = ("127.0.0.2", "127.0.0.3", "127.0.0.4")


def three_brokers(folder: Path) -> AbstractContextManager[Network]:
    """Each is a controller too. The defaults for new topics stay Kafka's own: one replica."""
    ports = Ports.free()
    between = ports.gossip
    brokers = [Kafka(folder / host, ports) for host in HOSTS]
    for broker, host in zip(brokers, HOSTS, strict=True):
        broker.host = host
    voters = ",".join(f"{number}@{relayed(broker)}:{ports.controller}" for number, broker in enumerate(brokers, 1))
    for number, broker in enumerate(brokers, 1):
        listeners = (
            f"PLAINTEXT://{broker.host}:{broker.port},BROKERS://{{0}}:{between},CONTROLLER://{{0}}:{ports.controller}"
        )
        broker.overrides = {
            "node.id": number,
            "controller.quorum.voters": voters,
            "listeners": listeners.format(broker.host),
            "advertised.listeners": listeners.format(relayed(broker)),
            "listener.security.protocol.map": "PLAINTEXT:PLAINTEXT,BROKERS:PLAINTEXT,CONTROLLER:PLAINTEXT",
            "inter.broker.listener.name": "BROKERS",
            "offsets.topic.replication.factor": 3,
        }
    return _running(brokers, [between, ports.controller])


def three_cassandra_nodes(folder: Path) -> AbstractContextManager[Network]:
    """With Cassandra's own timeouts, which a busy machine passes now and then."""
    ports = Ports.free()
    nodes = [Cassandra(folder / host, ports) for host in HOSTS]
    for node, host in zip(nodes, HOSTS, strict=True):
        node.host = host
    seeds = [{"seeds": ",".join(f"{relayed(node)}:{ports.gossip}" for node in nodes)}]
    for number, node in enumerate(nodes):
        node.overrides = {
            "seed_provider": [{"class_name": "org.apache.cassandra.locator.SimpleSeedProvider", "parameters": seeds}],
            "listen_address": node.host,
            "rpc_address": node.host,
            "broadcast_address": relayed(node),
            "initial_token": str((number - 1) * 2**64 // 3),
            "commitlog_sync": "periodic",
            "commitlog_sync_period": "10s",
            "request_timeout": "10s",
            "read_request_timeout": "5s",
            "write_request_timeout": "2s",
        }
    return _running(nodes, [ports.gossip])


@contextmanager
def _running(nodes: Sequence[Server], ports: Sequence[int]) -> Iterator[Network]:
    with closing(Network(nodes, ports)) as network, ThreadPoolExecutor() as pool:
        try:
            [*pool.map(Server.start, nodes)]  # Each waits for the others.
            yield network
        finally:
            for node in nodes:
                node.kill()
