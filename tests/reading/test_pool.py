import pytest

from streams.errors import BadInput
from streams.reading.pool import ParserDied, ParserPool


@pytest.fixture
async def pool():
    yield (pool := ParserPool(1))
    await pool.close()


@pytest.mark.parametrize(
    ("call", "seconds", "cause"),
    [(("time:sleep", 1000), 0.5, "within the limit of 0.5 seconds"), (("os:_exit", 139), 60, "crashed")],
)
async def test_a_parser_that_hangs_or_crashes_costs_only_its_call(pool, call, seconds, cause):
    with pytest.raises(ParserDied, match=cause):
        await pool.call(*call, seconds=seconds)
    assert await pool.call("builtins:len", "four", seconds=60) == 4


async def test_an_error_or_stray_output_keeps_the_process(pool):
    process = await pool.call("os:getpid", seconds=60)
    await pool.call("os:write", 1, b"noise", seconds=60)
    with pytest.raises(BadInput, match="may be damaged") as refusal:
        await pool.call("builtins:int", "x", seconds=60)
    assert "ValueError" not in str(refusal.value)
    assert await pool.call("os:getpid", seconds=60) == process


async def test_a_parser_that_takes_too_much_memory_costs_only_its_call():
    pool = ParserPool(1, most_bytes=150 * 2**20)
    with pytest.raises(ParserDied, match=r"more than 157,286,400 bytes of memory .*limits.parser_bytes"):
        await pool.call("builtins:exec", "import time; held = b'x' * 200 * 2**20; time.sleep(60)", seconds=60)
    assert await pool.call("builtins:len", "four", seconds=60) == 4
    await pool.close()
