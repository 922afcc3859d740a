import asyncio

from streams.stores.sharing import Shared


async def test_callers_share_a_call_but_never_one_that_began_before_they_asked():
    shared, begun, go_on, reads = Shared(), asyncio.Event(), asyncio.Event(), []

    async def read():
        reads.append(seen := stored)
        begun.set()
        await go_on.wait()
        return seen

    stored = "old"
    early = asyncio.gather(*[shared.call("key", read) for _ in range(3)])
    await begun.wait()
    stored = "new"
    late = asyncio.gather(*[shared.call("key", read) for _ in range(3)])
    await asyncio.sleep(0)
    go_on.set()
    assert (await early, await late, reads) == (["old"] * 3, ["new"] * 3, ["old", "new"])


async def test_a_failure_or_a_cancellation_is_only_its_own_callers():
    shared, outcomes = Shared(), [OSError(), asyncio.CancelledError(), "value"]

    async def read():
        if isinstance(outcome := outcomes.pop(0), BaseException):
            raise outcome
        return outcome

    results = await asyncio.gather(*[shared.call("key", read) for _ in range(4)], return_exceptions=True)
    assert [*map(type, results)] == [OSError, asyncio.CancelledError, str, str]
