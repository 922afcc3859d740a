"""Format 1's release fills a cluster and stops with messages unread. Today's code takes over."""

import sys

import pytest

from tests.released.comparing import assert_whole
from tests.released.releases import Released, add_rows, check_out, fill, leave_open, seen
from tests.support.cluster import RUN
from tests.support.commands import Command
from tests.support.model_server import ModelServer, every_mode
from tests.support.workers import Site, Worker, eventually


@pytest.mark.servers
@pytest.mark.timeout(900)
async def test_a_released_cluster_opens_whole_and_its_unread_messages_are_worked(cluster, tmp_path):
    source, inputs = check_out(1, tmp_path / "source"), tmp_path / "inputs"
    # A keyspace of its own, since the others are in today's format.
    with ModelServer(every_mode) as server, Site(cluster.ports, tmp_path, cassandra={"keyspace": f"{RUN}_1"}) as site:
        model = {"llm__base_url": server.url, "llm__model": "scripted"}
        released = Released(source, tmp_path / "home", config=site.file)
        with_model = Released(source, tmp_path / "home", config=site.file, **model)
        worker = Worker(site.file, [sys.executable, *Released.program, "worker"], with_model.environment)
        site.callback(worker.kill)
        made = fill(released, inputs)
        add_rows(with_model, inputs)
        worker.stop()
        leave_open(released, inputs, "open")
        then = seen(released, made["answer_id"])

        today = Command(tmp_path / "home", config=site.file)
        assert_whole(today, then, made["answer_id"])

        site.worker()
        await eventually(lambda: today.json("status", "open", "--collection", "later")[0]["state"] == "done")
        (upgraded,) = today.json("upgrade", "en")
        assert (upgraded["state"], upgraded["behind"]) == ("done", [])
        assert today("get", made["answer_id"])[0].decode() == then["answer"]
        today("verify")
