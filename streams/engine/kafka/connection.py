"""How every client reaches the brokers, and what it means when one cannot."""

import asyncio
import logging
import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from typing import Any

from aiokafka import AIOKafkaConsumer
from aiokafka.errors import KafkaConnectionError, KafkaError

from streams.errors import Unavailable, UsageError
from streams.settings.kafka import Kafka

MESSAGE_LIMIT = 4 * 1024 * 1024
"""For topics, producers and fetches alike: each stops near 1 MB by default. It leaves room above RECORD_LIMIT."""

REQUEST_SECONDS = 20

METADATA_SECONDS = 10
"""How often a client asks who leads. A broker that is parted from the rest answers every fetch, with no messages and
no error, so nothing else would lead a consumer away from it. By default that takes five minutes."""

# They log every try to reach a broker that is down. We report an outage once, as Unavailable.
for _name in ("aiokafka", "faust", "mode"):
    logging.getLogger(_name).setLevel(logging.CRITICAL)


def brokers(settings: Kafka) -> list[str]:
    return [broker.strip() for broker in settings.brokers.split(",")]


@cache
def tls_context(settings: Kafka) -> ssl.SSLContext | None:
    if not settings.uses_tls:
        return None
    try:
        context = ssl.create_default_context(cafile=settings.ca_file)
        if settings.cert_file:
            context.load_cert_chain(settings.cert_file, settings.key_file, password="")
    except OSError as error:
        raise UsageError(f"kafka.ca_file, cert_file and key_file must be unencrypted PEM files: {error}") from error
    return context


def client_options(settings: Kafka) -> dict[str, Any]:
    """What aiokafka's producer, consumer and admin client have in common."""
    return {
        "bootstrap_servers": brokers(settings),
        "client_id": "pagetrail",
        "request_timeout_ms": REQUEST_SECONDS * 1000,
        "metadata_max_age_ms": METADATA_SECONDS * 1000,
        "security_protocol": settings.security_protocol,
        "ssl_context": tls_context(settings),
        "sasl_mechanism": settings.sasl_mechanism,
        "sasl_plain_username": settings.username,
        "sasl_plain_password": settings.password and settings.password.get_secret_value(),
    }


@asynccontextmanager
async def reaching(settings: Kafka) -> AsyncIterator[None]:
    """Turns a failure into Unavailable, and a silence too: aiokafka retries some calls for ever."""
    try:
        async with asyncio.timeout(REQUEST_SECONDS + 10):
            yield
    except (KafkaConnectionError, OSError) as error:
        # aiokafka reports a refused login or certificate as it does a broker that is down.
        doubts = ["the username and password"] * settings.uses_sasl + ["the certificates"] * settings.uses_tls
        advice = f" If one runs there, check {' and '.join(doubts)}." if doubts else ""
        reason = f"no broker accepts a {settings.security_protocol} connection at {settings.brokers}.{advice}"
        raise Unavailable("Kafka", reason) from error
    except KafkaError as error:
        raise Unavailable("Kafka", str(error)) from error


async def close_consumer(consumer: AIOKafkaConsumer) -> None:
    """While the brokers are down, `stop` raises the CancelledError of a task of its own and leaves the client open."""
    await asyncio.gather(consumer.stop(), return_exceptions=True)
    await consumer._client.close()
