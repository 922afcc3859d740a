"""Whatever is repeated, reordered or cut short, readers see what a clean run gives, and the sweep leaves nothing."""

import re
import sqlite3
from contextlib import closing, suppress

import pytest

from streams import codec, names
from streams.documents import content as documents
from streams.documents import parts
from streams.documents.changes import Change
from streams.documents.sources import Upload
from streams.documents.status import statuses
from streams.errors import NotFound, Unavailable
from streams.flows import Flow
from streams.graph import facts as graph
from streams.records import Scope, Submission
from streams.search.hits import search
from streams.services import open_services
from streams.settings import Settings, Shares
from tests.support.documents import pdf
from tests.support.simulation import Crash, World

HOUR = 3600 * 10**6
FLOW = Flow.model_validate(
    {"name": "small", "processors": {"decoder": {"dpi": 36, "ocr": "never"}, "definitions": {}, "relationships": {}}}
)
# One document in two collections and under two users, fed by commands; and one fed through the documents topic.
BY_COMMAND = [(Scope("ann", "a"), "law"), (Scope("ann", "b"), "law"), (Scope("bo", "a"), "law")]
BY_TOPIC = (Scope("ann", "a"), "rules")


def articles(word):
    return [
        "Article 1\n'Keeper' means a person who holds a record.",
        f"Article 2\n'{word}' means a kind of record.",
        f"Article 3\nThe keeper shall store each {word} record under Article 2.",
    ]


VERSIONS = {
    "ledger": ("law.txt", "\n\n".join(articles("Ledger")).encode()),
    "scroll": ("law.txt", "\n\n".join(articles("Scroll")).encode()),
    "tablet": ("law.pdf", pdf(*articles("Tablet"))),
    "broken": ("law.pdf", b"no PDF"),
}


async def seen(world, scope, doc_id):
    """The chunks that a search finds and the facts, each by a read of its own, and free of ids."""
    hits = await search(world.pipeline.view(scope), "record", k=50)
    facts = await graph.facts(world.pipeline.view(scope))
    chunks = sorted((hit.content, *hit.page_image_md5s) for hit in hits if hit.doc_id == doc_id)
    quotes = [
        (fact.predicate, re.sub(r"\blaw\b|\brules\b", "", fact.object), evidence.quote, evidence.start_pos)
        for fact in facts
        for evidence in fact.evidence
        if evidence.doc_id == doc_id
    ]
    return chunks, sorted(quotes)


async def request(world, scope, doc_id, version):
    if version is None:
        with suppress(NotFound):
            await world.pipeline.delete(scope, doc_id)
    else:
        await world.pipeline.ingest(scope, Upload(*VERSIONS[version]), FLOW, doc_id)


_clean = {}


@pytest.fixture
async def clean(tmp_path, monkeypatch):
    monkeypatch.setattr("streams.documents.receipts.RANGE_PAGES", 1)
    if not _clean:
        async with open_services(Settings(home=tmp_path / "clean")) as services:
            world = World(services, 0, monkeypatch)
            for version in ("ledger", "scroll", "tablet"):
                await request(world, Scope("clean", version), "law", version)
                await world.drain()
                _clean[version] = await seen(world, Scope("clean", version), "law")
                assert len(_clean[version][0]) == 3 and _clean[version][1]
    return _clean


class Story:
    """What has been asked for, and so what a reader may see."""

    def __init__(self, world, clean, monkeypatch):
        self.world, self.clean, self.monkeypatch = world, clean, monkeypatch
        self.asked = {place: [] for place in [*BY_COMMAND, BY_TOPIC]}
        self.confirmed = dict.fromkeys(self.asked, 0)
        self.reads = 0

    async def ask(self):
        """A client that crashes asks again."""
        world = self.world
        scope, doc_id = place = world.random.choice([*self.asked])
        version = world.random.choice([*VERSIONS, *VERSIONS, None, None])
        if place != BY_TOPIC and self.confirmed[place] < len(self.asked[place]):
            return
        self.asked[place].append(version)
        name, data = VERSIONS.get(version, ("law", None))
        where = {"id": doc_id, "user": scope.user, "collection": scope.collection, "flow": FLOW.name}
        submission = Submission(name=name, data=data, remove=not version, submitted_at=names.now(), **where)
        while True:
            try:
                await (world.stepper.send([submission]) if place == BY_TOPIC else request(world, *place, version))
                break
            except (Crash, Unavailable):
                continue
        self.confirmed[place] += 1

    async def maintain(self):
        """None of these changes what a reader sees. One that crashes is not asked again."""
        pipeline, chance = self.world.pipeline, self.world.random
        place = scope, doc_id = chance.choice([*self.asked])
        if (action := chance.choice(["process", "retry", "upgrade", "set"])) == "upgrade":
            self.monkeypatch.setitem(parts.VERSIONS, part := chance.choice([*parts.VERSIONS]), parts.VERSIONS[part] + 1)
        with suppress(NotFound):
            entry = await pipeline.view(scope).held(doc_id)
            if action == "set":
                await pipeline.librarian.set(scope, doc_id, Change.of(attributes={"turn": chance.randrange(3)}))
            elif action == "retry":
                await pipeline.retry(*place)
            elif entry.current is entry.latest and entry.current.source:
                await (pipeline.redo(*place, "behind") if action == "upgrade" else pipeline.process(*place, force=True))

    async def read(self):
        place = self.world.random.choice([*self.asked])
        start = self.confirmed[place]
        entry = await self.world.services.catalog.document(*place)
        chunks, facts = await seen(self.world, *place)
        history = self.asked[place]
        since = history if place == BY_TOPIC else history[start:]
        # What was deleted before the read began may not show.
        deleted = max((at for at in range(start) if history[at] is None and place != BY_TOPIC), default=0)
        allowed = [self.clean[version] for version in history[deleted:] if version in self.clean]
        live = entry.live if entry and None not in since else None
        # A first run shows once its chunks are searchable, while its facts are still coming.
        for part, (found, whole) in enumerate([(chunks, live), (facts, live and live.finished)]):
            versions = [each[part] for each in allowed]
            if whole:
                assert found in versions
            elif found:
                assert len({*found}) == len(found) and any({*found} <= {*version} for version in versions)
        self.reads += 1


async def tend(world):
    await world.pipeline.upkeep.resume_stalled(names.now(), names.now())
    await world.pipeline.upkeep.sweep.once(names.now())


async def storm(world, story, turns):
    chance = world.random.random
    for _ in range(turns):
        if chance() < 0.008 and world.running("client") < 2:
            world.start(("client",), story.ask)
        if chance() < 0.004 and world.running("client") < 2:
            world.start(("client",), story.maintain)
        if chance() < 0.02 and not world.running("reader"):
            world.start(("reader",), story.read, mortal=False)
        if chance() < 0.005 and world.running("upkeep") < 2:
            world.start(("upkeep",), lambda: tend(world))
        if chance() < 0.01 and not world.running("client") and not world.running("reader"):
            world.time += HOUR // 10  # Past the grace period, also for steps that are under way.
        if chance() < 0.01 and world.acknowledged:
            world.pending.append(world.random.choice(world.acknowledged))
        if chance() < 0.003 and world.services.page_table:
            del world.services.page_table[world.random.choice(sorted(world.services.page_table))]
        if chance() < 0.0005:
            await world.power_cut()
        if world.pending and world.running("step") < 3:
            world.deliver()
        await world.turn()


async def calm(world, days=0):
    world.faults = 0
    for _ in range(6):
        await world.drain()
        world.time += (days * 24 + 12) * HOUR
        await tend(world)
    await world.drain()


def stored(home):
    """The object keys, and everything in the database as text, by table."""
    objects = [path.relative_to(home / "objects").as_posix() for path in home.glob("objects/**/*") if path.is_file()]
    with closing(sqlite3.connect(home / "pagetrail.db")) as database:
        entries = database.execute("SELECT name, partition, key FROM entries").fetchall()
        runs = {run for table in ("quads", "points") for (run,) in database.execute(f"SELECT run_id FROM {table}")}
    return objects, entries, runs


async def simulate(seed, turns, clean, settings, monkeypatch):
    # Shares so small that runs wait for their turn, and chunks for their window.
    settings = settings.model_copy(update={"shares": Shares(pages=2, chunks=2)}) if seed % 2 else settings
    async with open_services(settings) as services:
        world = World(services, seed, monkeypatch, faults=0.01)
        if seed % 3:
            world.trust_recent_reads(monkeypatch)
        await services.flows.register("ann", FLOW)
        story = Story(world, clean, monkeypatch)
        await storm(world, story, turns)
        await calm(world)
        assert world.crashes and story.reads

        kept, sources = set(), set()
        announced = {(event.metadata.run_id, event.state) for event in (codec.decode(m.value) for m in world.events)}
        for (scope, doc_id), history in story.asked.items():
            found = [each async for each in statuses(world.pipeline.view(scope)) if each.doc_id == doc_id]
            visible = await seen(world, scope, doc_id)
            if not history or history[-1] is None:
                assert (found, visible) == ([], ([], []))
                continue
            (status,) = found
            assert (status.run_id, status.state) in announced
            if history[-1] == "broken":
                assert status.state == "failed"
                assert visible in (clean.values() if status.live_run_id else [([], [])])
            else:
                assert (status.state, visible) == ("done", clean[history[-1]])
                assert await documents.get(world.pipeline.view(scope), doc_id) == VERSIONS[history[-1]][1]
            entry = await services.catalog.document(scope, doc_id)
            for key, value in entry.details.attributes.items():
                assert doc_id in [each async for each in services.catalog.attributes.between(scope, key, value, value)]
            kept |= {each for run in entry.runs for each in run.storage}
            held = [
                entry.wanted.source,
                entry.live and entry.live.source,
                await services.catalog.sources.get(scope.user, doc_id),
            ]
            sources |= {f"doc/{source.object_id}" for source in held if source}

        objects, entries, runs = stored(settings.home)
        runs |= {key.split("/")[1] for key in objects if key.startswith("runs/")}
        runs |= {
            partition[:32] for name, partition, _ in entries if name in ("receipts", "children", "answers", "vectors")
        }
        assert runs <= kept
        assert {key for key in objects if key.startswith("doc/")} == sources
        assert not [name for name, *_ in entries if name in ("open_runs", "loose_objects", "turns")]
        assert not services.page_table

        for place in story.asked:
            await request(world, *place, None)
        await calm(world, days=5)
        objects, entries, runs = stored(settings.home)
        assert (objects, runs) == ([], set())
        assert {name for name, *_ in entries} <= {"flows", "flow_names", "collections", "users"}


@pytest.mark.parametrize("seed", range(6))
async def test_readers_see_clean_runs_and_the_sweep_leaves_nothing(seed, clean, settings, monkeypatch):
    await simulate(seed, 4000, clean, settings, monkeypatch)


@pytest.mark.chaos
@pytest.mark.parametrize("seed", range(6, 112))
async def test_the_same_over_many_seeds(seed, clean, settings, monkeypatch):
    await simulate(seed, 4000, clean, settings, monkeypatch)
