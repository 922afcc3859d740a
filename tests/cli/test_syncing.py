import json

import pytest

from streams.documents.feeds import Found, Watcher
from tests.support.cluster import BUCKET, s3_resource
from tests.support.commands import Command


def texts(pagetrail):
    return sorted(hit["content"] for hit in pagetrail.json("search", "records"))


def test_prune_deletes_only_what_has_gone_from_the_folder(tmp_path):
    pagetrail = Command(tmp_path / "laws" / "data")
    for name in ("laws/kept.txt", "laws/gone.txt", "laws-old/other.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(f"Records in {name}")
    pagetrail("ingest", tmp_path / "laws", tmp_path / "laws-old")
    (tmp_path / "laws/gone.txt").unlink()
    (tmp_path / "laws-old/other.txt").unlink()

    pagetrail("ingest", tmp_path / "laws")
    assert len(texts(pagetrail)) == 3
    assert [line["state"] for line in pagetrail.json("ingest", tmp_path / "laws", "--prune")] == ["deleted", "done"]
    assert texts(pagetrail) == ["Records in laws-old/other.txt", "Records in laws/kept.txt"]

    assert pagetrail.json("sweep") == [{"runs": 1}]
    assert not any(b"gone.txt" in path.read_bytes() for path in pagetrail.home.rglob("*") if path.is_file())


def test_watch_follows_new_changed_and_removed_files(tmp_path):
    pagetrail = Command(tmp_path / "home")
    (folder := tmp_path / "in").mkdir()
    (folder / "a.txt").write_text("Records, first")
    with pagetrail.start("ingest", folder, "--watch", "--prune", "--interval", 0.1, "--json") as watching:
        try:
            states = [json.loads(watching.stdout.readline())["state"]]
            for name, text in (("b.txt", "Records, new"), ("a.txt", "Records, changed"), ("b.txt", None)):
                (folder / name).write_text(text) if text else (folder / name).unlink()
                states.append(json.loads(watching.stdout.readline())["state"])
        finally:
            watching.terminate()
        assert watching.wait() == 0
    assert (states, texts(pagetrail)) == (["done", "done", "done", "deleted"], ["Records, changed"])


def test_a_file_is_taken_once_it_has_stopped_growing():
    watcher = Watcher({})
    taken = [len(watcher.settled({"a": Found("a", size, None)})) for size in (1, 2, 3, 3, 3)]
    assert taken == [0, 0, 0, 1, 0]


@pytest.mark.servers
def test_an_s3_prefix_is_kept_in_step(cluster, cluster_settings, tmp_path):
    s3 = cluster_settings.s3
    access = {"s3__endpoint": s3.endpoint, "s3__access_key": "pagetrail", "s3__secret_key": "pagetrail-local"}
    pagetrail = Command(tmp_path / "embedded", **access)
    bucket = s3_resource(cluster.ports).create_bucket(Bucket=f"{BUCKET}-sync")
    for key in ("laws/法 a+b.txt", "laws/gone.txt", "laws/.DS_Store", "laws/", "other/x.txt"):
        bucket.put_object(Key=key, Body=b"" if key.endswith("/") else f"Records in {key}".encode())
    prefix = f"s3://{bucket.name}/laws/"
    assert len(pagetrail.json("ingest", prefix)) == 2
    assert "2 unchanged" in pagetrail("ingest", prefix)[1]

    bucket.put_object(Key="laws/法 a+b.txt", Body=b"Records, changed")
    bucket.Object("laws/gone.txt").delete()
    pagetrail("ingest", prefix, "--prune")
    assert texts(pagetrail) == ["Records, changed"]
    pagetrail("ingest", f"s3://{BUCKET}-missing/", "--prune", status=2)


async def test_a_users_file_in_the_data_folder_is_fed_and_none_of_ours_is(library, settings):
    await library.collection().add(b"Records are kept.", name="first.txt")
    (settings.home / "reserve-fund.txt").write_text("The fund keeps records.")
    await library.collection().search("records")

    fed = await library.collection("fed").add_all(settings.home)
    assert [(each.doc_name, each.state) for each in fed] == [("reserve-fund.txt", "done")]
