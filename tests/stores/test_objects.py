"""The contract of every object store."""

import asyncio
import random

import pytest

from streams.errors import NotFound


async def keys(objects, prefix=""):
    return sorted([key async for key in objects.keys(prefix)])


@pytest.mark.parametrize("content", [b"", b"\x00\xff bytes"])
async def test_bytes_come_back_as_they_were_put(objects, content):
    await objects.put("doc/a", content)
    assert await objects.get("doc/a") == content


async def test_a_second_put_replaces_the_first(objects):
    for content in (b"first", b"again"):
        await objects.put("doc/a", content)
        async with objects.as_file("doc/a") as path:
            assert path.read_bytes() == await objects.get("doc/a") == content


async def test_a_range_is_a_slice(objects):
    content = b"0123456789"
    await objects.put("doc/a", content)
    for start, end in [(0, 1), (2, 5), (4, None), (0, 0), (3, 3), (8, 99), (10, None), (10, 12), (50, 60)]:
        assert await objects.get("doc/a", start, end) == content[start:end]


@pytest.mark.parametrize("size", [0, 100, 17 * 2**20 + 1])
async def test_a_file_goes_in_and_comes_out_whole(objects, tmp_path, size):
    content = random.Random(size).randbytes(size)
    (tmp_path / "file").write_bytes(content)
    await objects.put("doc/a", tmp_path / "file")
    async with objects.as_file("doc/a") as path:
        assert path.read_bytes() == content
    assert await keys(objects) == ["doc/a"]


@pytest.mark.parametrize("key", ["doc/none", "doc", "../outside", "doc/../doc/a", "/doc/a"])
async def test_what_is_no_object_is_not_found(objects, key):
    await objects.put("doc/a", b"x")
    for span in [(), (0, 0), (1, 2)]:
        with pytest.raises(NotFound):
            await objects.get(key, *span)
    with pytest.raises(NotFound):
        async with objects.as_file(key):
            pass


async def test_a_key_may_hold_any_character_of_an_id(objects):
    names = [f"runs/1/{name}/page.png" for name in ["劳动 合同", "a+b", "a b", "a%20b", "?x=1&y#z", "<'\">", "é"]]
    for name in names:
        await objects.put(name, name.encode())
    assert await keys(objects, "runs/") == sorted(names)
    assert [(await objects.get(name)).decode() for name in names] == names
    await objects.delete("runs/1/")
    assert await keys(objects) == []


async def test_deleting_takes_only_what_it_names(objects):
    for key in ("runs/1/a", "runs/1/b/c", "runs/10/a", "doc/1", "doc/10"):
        await objects.put(key, b"x")
    for key in ("runs/1/", "doc/1", "runs/1/", "doc/1", "never/"):
        await objects.delete(key)
    assert await keys(objects) == ["doc/10", "runs/10/a"]


async def test_a_deleted_object_has_no_file_either(objects):
    await objects.put("doc/a", b"x")
    async with objects.as_file("doc/a"):
        pass
    await objects.delete("doc/a")
    with pytest.raises(NotFound):
        async with objects.as_file("doc/a"):
            pass


async def test_listing_and_deleting_go_past_one_page(objects):
    names = [f"runs/1/{number:04}" for number in range(1010)]
    for at in range(0, len(names), 30):
        await asyncio.gather(*[objects.put(name, b"") for name in names[at : at + 30]])
    assert await keys(objects, "runs/1/") == names
    await objects.delete("runs/1/")
    assert await keys(objects) == []


async def test_an_address_ends_in_its_key(objects):
    assert objects.address("doc/a").endswith("/doc/a")
