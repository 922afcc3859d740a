"""Creates and checks the topics, and asks the brokers how the stages' groups stand."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Any, Self

from aiokafka import TopicPartition
from aiokafka.admin import AIOKafkaAdminClient, NewPartitions, NewTopic
from aiokafka.admin.config_resource import ConfigResource, ConfigResourceType
from aiokafka.errors import InvalidPartitionsError, TopicAlreadyExistsError, for_code
from aiokafka.protocol.offset import OffsetRequest

from streams.engine.kafka.connection import MESSAGE_LIMIT, client_options, reaching
from streams.errors import Unavailable
from streams.settings.kafka import Kafka
from streams.topology import STAGES, TOPICS, Stage

log = logging.getLogger(__name__)

CHANGELOG = "page-table"
"""Backs the page table. Its partition n belongs to partition n of `pages`."""

_NAMES = (*TOPICS.values(), CHANGELOG)
_EARLIEST, _LATEST = -2, -1
_READ_COMMITTED = 1
_SET_ON_THE_TOPIC = 1
_SAFE_COPIES, _SAFE_IN_SYNC = 3, 2


def group(settings: Kafka, stage: Stage) -> str:
    """A group of its own for each stage, so that a slow one holds up no other."""
    return f"{settings.prefix}pagetrail-{stage.name}"


class Admin:
    """Connects on first use. Every call may raise Unavailable."""

    def __init__(self, settings: Kafka) -> None:
        self._settings = settings
        self._client: AIOKafkaAdminClient | None = None
        self._turn = asyncio.Lock()
        self._ends: dict[tuple[TopicPartition, int], int] = {}
        """By partition and leader. A leader that has not heard of its successor still gives its old end."""
        self.losses = 0
        """How often the topics were seen to have lost their messages."""

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        client, self._client = self._client, None
        if client:
            await client.close()

    @asynccontextmanager
    async def _connected(self) -> AsyncIterator[AIOKafkaAdminClient]:
        async with reaching(self._settings), self._turn:
            try:
                if self._client is None:
                    self._client = AIOKafkaAdminClient(**client_options(self._settings))
                    await self._client.start()
                yield self._client
            except BaseException:
                await self.close()
                raise

    async def _partitions(self, client: AIOKafkaAdminClient) -> dict[str, list[dict[str, Any]]]:
        """Those of our topics. It asks about all, since naming a topic may create it."""
        ours = {self._settings.prefix + name: name for name in _NAMES}
        return {
            ours[topic["topic"]]: topic["partitions"]
            for topic in await client.describe_topics()
            if topic["topic"] in ours and topic["partitions"]
        }

    async def _leaders(self, client: AIOKafkaAdminClient) -> dict[str, dict[int, int]]:
        found = await self._partitions(client)
        return {name: {each["partition"]: each["leader"] for each in found[name]} for name in found}

    def _new_topic(self, name: str, partitions: int) -> NewTopic:
        settings = self._settings
        retention = str(int(settings.retention_days * 86_400_000))
        config = {
            "max.message.bytes": str(MESSAGE_LIMIT),
            "cleanup.policy": "compact,delete" if name == CHANGELOG else "delete",
            "retention.ms": retention,
            "segment.ms": str(min(int(retention), 86_400_000)),  # Only whole segments expire.
        }
        if (settings.replication or 0) >= _SAFE_COPIES:  # By the broker's default, one replica may confirm a send.
            config["min.insync.replicas"] = str(_SAFE_IN_SYNC)
        topic = NewTopic(settings.prefix + name, partitions, 1, topic_configs=config)
        topic.replication_factor = settings.replication or -1  # The broker's default, which NewTopic refuses.
        return topic

    async def create_topics(self) -> None:
        """Creates those that are missing, and never alters one."""
        async with self._connected() as client:
            found = await self._leaders(client)
            sizes = dict.fromkeys(_NAMES, self._settings.partitions)
            sizes[CHANGELOG] = len(found.get("pages", ())) or sizes["pages"]
            if missing := [self._new_topic(name, size) for name, size in sizes.items() if name not in found]:
                for name, code, reason, *_ in (await client.create_topics(missing)).topic_errors:
                    if code not in (0, TopicAlreadyExistsError.errno):
                        raise Unavailable("Kafka", f"it cannot create the topic {name}: {reason}")
                while len(await self._leaders(client)) < len(_NAMES):
                    await asyncio.sleep(0.05)

    async def _below(
        self, client: AIOKafkaAdminClient, names: Iterable[str], key: str, least: int
    ) -> dict[str, tuple[int, bool]]:
        """The topics where this number is too low, each with the number and whether somebody set that."""
        asked = [ConfigResource(ConfigResourceType.TOPIC, self._settings.prefix + name, {key: None}) for name in names]
        return {
            topic: (int(entries[0][1]), entries[0][3] == _SET_ON_THE_TOPIC)
            for answer in (await client.describe_configs(asked) if asked else ())
            for *_, topic, entries in answer.resources
            if entries and int(entries[0][1]) < least
        }

    async def mend_topics(self) -> None:
        """A broker that has lost its data makes a topic anew, with its own defaults, as soon as a client names it.

        Such a topic has one partition and no limit of its own. It gets our settings; no other is ever altered.
        """
        await self.create_topics()
        async with self._connected() as client:
            found, prefix = await self._leaders(client), self._settings.prefix
            for topic, (_, is_set) in (await self._below(client, found, "max.message.bytes", MESSAGE_LIMIT)).items():
                if not is_set and len(found[name := topic.removeprefix(prefix)]) == 1:
                    wanted = self._new_topic(name, self._settings.partitions)
                    if wanted.num_partitions > 1:
                        with suppress(InvalidPartitionsError):  # Another worker was quicker.
                            await client.create_partitions({topic: NewPartitions(wanted.num_partitions)})
                    await client.alter_configs([ConfigResource(ConfigResourceType.TOPIC, topic, wanted.topic_configs)])
                    log.warning("The topic %s had come back with the broker's defaults, and was mended.", topic)
                    self.losses += 1

    async def faults(self) -> list[str]:
        """What is wrong with the topics, each with its remedy."""
        prefix = self._settings.prefix
        async with self._connected() as client:
            found = await self._leaders(client)
            too_small = await self._below(client, found, "max.message.bytes", MESSAGE_LIMIT)
        faults = []
        if missing := [prefix + name for name in _NAMES if name not in found]:
            faults.append(f"Missing topics: {', '.join(missing)}. `pagetrail worker` creates them.")
        for topic, (limit, _) in too_small.items():
            faults.append(
                f"The topic {topic} takes messages of {limit:,} bytes at most. Raise that with: kafka-configs.sh "
                f"--bootstrap-server {self._settings.brokers} --alter --topic {topic} "
                f"--add-config max.message.bytes={MESSAGE_LIMIT}"
            )
        if {"pages", CHANGELOG} <= {*found} and len(found["pages"]) != len(found[CHANGELOG]):
            faults.append(
                f"The topics {prefix}pages and {prefix}{CHANGELOG} need the same number of partitions. Give the "
                "smaller one more with: kafka-topics.sh --alter --partitions "
                f"{max(len(found['pages']), len(found[CHANGELOG]))}"
            )
        return faults

    async def risks(self) -> list[str]:
        """How the loss of one broker could stop the work or lose a confirmed message, each with its remedy."""
        prefix = self._settings.prefix
        async with self._connected() as client:
            brokers = len((await client.describe_cluster())["brokers"])
            copies = {
                name: min(len(each["replicas"]) for each in partitions)
                for name, partitions in (await self._partitions(client)).items()
            }
            replicated = [name for name, count in copies.items() if count >= _SAFE_COPIES]
            lax = await self._below(client, replicated, "min.insync.replicas", _SAFE_IN_SYNC)
        risks, wanted = [], self._settings.replication or min(brokers, _SAFE_COPIES)
        if few := sorted(prefix + name for name, count in copies.items() if count < wanted):
            risks.append(
                f"These topics have fewer than {wanted} replicas: {', '.join(few)}. Add replicas with "
                "kafka-reassign-partitions.sh. New topics get as many as kafka.replication says."
            )
        if lax:
            risks.append(
                f"One replica alone can confirm a message on these topics: {', '.join(sorted(lax))}. For each, run: "
                f"kafka-configs.sh --bootstrap-server {self._settings.brokers} --alter --topic TOPIC "
                f"--add-config min.insync.replicas={_SAFE_IN_SYNC}"
            )
        return risks

    async def members(self, names: Sequence[str] = ()) -> dict[str, int]:
        """How many workers are in the group of each of these stages, or of all."""
        counts = {}
        async with self._connected() as client:
            # One at a time: aiokafka misreads an answer about several groups.
            for stage in (each for each in STAGES if each.name in names or not names):
                (answer,) = await client.describe_consumer_groups([group(self._settings, stage)])
                counts[stage.name] = len(answer.to_object()["groups"][0]["members"])
        return counts

    async def unstaffed(self) -> list[str]:
        """The stages that no worker runs."""
        return [name for name, count in (await self.members()).items() if not count]

    async def positions(self) -> dict[tuple[str, str, int], tuple[int, int]]:
        """For each stage, topic and partition: the committed offset, and the end."""
        prefix = self._settings.prefix
        async with self._connected() as client:
            leaders = await self._leaders(client)
            committed = [await client.list_consumer_group_offsets(group(self._settings, stage)) for stage in STAGES]
            first, end = [await self._offsets(client, leaders, which) for which in (_EARLIEST, _LATEST)]
            # Under the lock, so that an earlier answer cannot pass for a later one.
            ends = {(each, leaders[each.topic.removeprefix(prefix)][each.partition]): at for each, at in end.items()}
            self.losses += any(ends.get(place, before) < before for place, before in self._ends.items())
            self._ends = ends
        positions = {}
        for stage, offsets in zip(STAGES, committed, strict=True):
            for topic in stage.topics:
                for number in sorted(leaders.get(topic, ())):
                    partition = TopicPartition(prefix + topic, number)
                    done = max(first[partition], offsets[partition].offset if partition in offsets else 0)
                    positions[stage.name, topic, number] = (done, end[partition])
        return positions

    async def lag(self) -> dict[str, dict[str, int]]:
        """For each stage, how many messages lie past its committed offsets, by `topic/partition`."""
        lag: dict[str, dict[str, int]] = {stage.name: {} for stage in STAGES}
        for (stage, topic, number), (done, end) in (await self.positions()).items():
            lag[stage][f"{topic}/{number}"] = max(0, end - done)
        return lag

    async def _offsets(
        self, client: AIOKafkaAdminClient, leaders: dict[str, dict[int, int]], which: int
    ) -> dict[TopicPartition, int]:
        """The admin client has no call for this, and a consumer would open connections of its own."""
        by_leader: dict[int, dict[str, list[tuple[int, int]]]] = defaultdict(lambda: defaultdict(list))
        for topic, partitions in leaders.items():
            for number, leader in partitions.items():
                by_leader[leader][self._settings.prefix + topic].append((number, which))
        offsets = {}
        for leader, asked in by_leader.items():
            answer = await client._send_request(OffsetRequest(-1, _READ_COMMITTED, [*asked.items()]), leader)
            for topic, found in answer.topics:
                for number, code, _, offset, *_ in found:
                    if code:
                        raise for_code(code)(f"{topic}/{number}")
                    offsets[TopicPartition(topic, number)] = offset
        return offsets
