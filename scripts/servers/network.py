"""Carries what the nodes of one service say to each other, so that a test can part one from the rest."""

import asyncio
import threading
from collections.abc import Sequence
from contextlib import closing, suppress

import psutil

from scripts.servers.server import Server


def relayed(node: Server) -> str:
    """The address at which the other nodes must look for this one."""
    return node.host.replace("127.0.0.", "127.0.1.")


class Network:
    """A relay, which needs no privileges. As where packets are dropped, nothing is refused and no connection ends:
    what is sent across a partition stays unanswered, and arrives late once it has healed.
    """

    def __init__(self, nodes: Sequence[Server], ports: Sequence[int]) -> None:
        self.parted: Server | None = None
        """Hears no other node and is heard by none. Clients still reach it."""
        self.nodes = nodes
        self._ports = ports
        self._closed = threading.Event()
        self._thread = threading.Thread(target=lambda: asyncio.run(self._serve()), daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closed.set()
        self._thread.join()

    async def _serve(self) -> None:
        listeners = [
            await asyncio.start_server(self._connect, relayed(node), port)
            for node in self.nodes
            for port in self._ports
        ]
        while not self._closed.is_set():
            await asyncio.sleep(0.2)
        for listener in listeners:
            listener.close()

    def _caller(self, address: tuple[str, int]) -> Server | None:
        """A node does not call from its own address, so it is known by its process."""
        for node in self.nodes:
            with suppress(psutil.Error):
                if (process := node.process()) and any(each.laddr == address for each in process.net_connections()):
                    return node
        return None

    async def _connect(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        host, port = writer.get_extra_info("sockname")
        called = next(node for node in self.nodes if relayed(node) == host)
        with closing(writer), suppress(OSError, asyncio.CancelledError):
            if caller := await asyncio.to_thread(self._caller, writer.get_extra_info("peername")):
                await self._passable(ends := {caller, called})
                far_reader, far_writer = await asyncio.open_connection(called.host, port)
                await asyncio.gather(self._carry(reader, far_writer, ends), self._carry(far_reader, writer, ends))

    async def _carry(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, ends: set[Server]) -> None:
        with closing(writer):
            with suppress(OSError):
                while data := await reader.read(2**18):
                    await self._passable(ends)
                    writer.write(data)
                    await writer.drain()
            await self._passable(ends)

    async def _passable(self, ends: set[Server]) -> None:
        while self.parted in ends and len(ends) > 1:
            await asyncio.sleep(0.1)
