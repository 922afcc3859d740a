"""When the fault is ours: the same unforeseen error on several documents in a row pauses a stage for their tenant.

A paused message is neither dead-lettered nor left to block its partition. Its run stays open, and so sends it again.
"""

import logging
from collections import defaultdict

from msgspec.structs import replace

from streams.catalog import Catalog
from streams.catalog.entries import Pause, Run
from streams.catalog.table import ALL
from streams.errors import Unforeseen
from streams.names import digest, now
from streams.records import Metadata

log = logging.getLogger(__name__)

IN_A_ROW = 5
MOST_HELD = 200
"""A pause names this many of its messages, to stay small. Upkeep finds the runs of any others."""


def words(pause: Pause) -> str:
    return (
        f"The {pause.stage} is paused, because several documents in a row met the same error of ours. {pause.reason} "
        "Nothing is lost. It goes on when a trial document passes, or on `pagetrail retry`."
    )


async def of_user(catalog: Catalog, user: str) -> list[Pause]:
    return await catalog.pauses.values(ALL, prefix=digest(user))


def _key(user: str, stage: str) -> str:
    return f"{digest(user)}/{stage}"


class Pauses:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._streaks: defaultdict[tuple[str, str | None], dict[str, str]] = defaultdict(dict)
        """By stage and tenant, or None for all tenants: the kind of error that each document met."""
        self._known: dict[str, Pause] | None = None
        self.holding: dict[str, Pause] = {}
        """By tenant, those under which this process has held a message."""

    async def all(self) -> list[Pause]:
        self._known = {key: pause async for key, pause in self._catalog.pauses.scan(ALL)}
        return [*self._known.values()]

    def is_streak(self, stage: str, user: str | None, document: str, error: Unforeseen) -> bool:
        """Counts a failure."""
        longest = 0
        for whose in {user, None}:
            streak = self._streaks[stage, whose]
            if error.kind not in streak.values():
                streak.clear()
            streak[document] = error.kind
            longest = max(longest, len(streak))
        return longest >= IN_A_ROW

    async def holds(self, stage: str, run: Run, message_key: str, error: Unforeseen) -> bool:
        """Whether the message is put off, and is no fault of its document."""
        user, key = run.metadata.user, _key(run.metadata.user, stage)
        if not (self.is_streak(stage, user, run.id, error) or await self._catalog.pauses.get(ALL, key)):
            return False

        def change(old: Pause | None) -> Pause:
            pause = old or Pause(user=user, stage=stage, reason=str(error)[:500], since=now())
            return (
                replace(pause, held=pause.held | {message_key: run.metadata}) if len(pause.held) < MOST_HELD else pause
            )

        pause = await self._catalog.pauses.update(ALL, key, change)
        assert pause
        if user not in self.holding:
            log.error("%s", words(pause), extra={"stage": stage, "user": user})
        self.holding[user] = pause
        await self.all()
        return True

    async def passed(self, stage: str, user: str | None, message_key: str) -> list[Metadata]:
        """Notes a success. If it was a held message's, the pause ends, and this returns the runs that it held."""
        for whose in (user, None):
            self._streaks.pop((stage, whose), None)
        if self._known is None:
            await self.all()
        pause = self._known.get(_key(user, stage)) if user and self._known else None
        return await self.end(pause) if pause and message_key in pause.held else []

    async def end(self, pause: Pause) -> list[Metadata]:
        key = _key(pause.user, pause.stage)
        pause = await self._catalog.pauses.get(ALL, key) or pause
        await self._catalog.pauses.update(ALL, key, lambda _: None)
        for whose in (pause.user, None):
            self._streaks.pop((pause.stage, whose), None)
        self.holding.pop(pause.user, None)
        await self.all()
        return [*dict.fromkeys(pause.held.values())]
