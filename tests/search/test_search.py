import asyncio

import pytest

from streams.documents.sources import Upload
from streams.errors import NotFound, UsageError
from streams.pipeline import open_pipeline
from streams.records import Scope
from streams.search.hits import search
from streams.settings import Embeddings, Search, Settings
from streams.text.numerals import chinese
from tests.support.commands import Command
from tests.support.documents import within

RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"


def statute(title, *articles):
    return "\n\n".join([title, *[f"第{chinese(number)}条 {text}" for number, text in enumerate(articles, 1)]])


def regulation(title, *articles):
    return "\n\n".join([f"# {title}", *[f"Article {number}\n\n{text}" for number, text in enumerate(articles, 1)]])


CHINESE = {
    "one.txt": statute(
        "中华人民共和国渡船管理法",
        "为了保障渡运安全，制定本法。",
        "船员的试用期不得超过三个月。",
        "渡船应当配备救生衣，并安装AIS设备。",
        "违反本法第二条的，处以罚款。",
    ),
    "two.txt": statute(
        "中华人民共和国渡船管理法实施条例",
        "根据渡船管理法，制定本条例。",
        "渡船管理法第三条所称救生衣，应当每年检验。",
        "码头应当公示票价。",
    ),
    "three.txt": statute("中华人民共和国桥法", "桥梁应当定期养护。", "禁止在桥下抛锚。", "使用桥梁不收费。"),
}
ENGLISH = {
    "four.md": regulation(
        "Harbour Safety Code",
        "Subject matter\n\nThis Code applies to every port. Article 2 of the Harbour Safety Code comes first.",
        "Right to anchor\n\nA vessel may stay in the roadstead for three days.",
        "Fire\n\nSmoking is forbidden while fuel is pumped aboard.",
    ),
    "pilotage_2031.md": regulation(
        "Rules for Guides at Sea",
        "Licences\n\nA pilot has the right to refuse a ship, and to drop its anchor. Anchor rights are personal.",
        "Pay\n\nWages are transferred on the last day of each month.",
        "Equipment\n\nEach boat carries a lamp of type ZX-4410.",
    ),
    "five.txt": "Dock Manual\n\n"
    + "\n\n".join(f"§ 118.{500 + number} Cranes.\n\nSee 118.502 on load {number}." for number in range(1, 5)),
    **{
        f"note{number}.txt": f"The {colour} lamp of a boat is a type of light, and its status is checked at night."
        for number, colour in enumerate(["red", "green", "white", "amber", "blue", "stern", "mast", "side", "deck"])
    },
}
MIXED, ONLY_CHINESE = Scope(), Scope(collection="chinese")


async def ingest(pipeline, scope, files):
    flow = await pipeline.flow(scope, "search-only")
    async with pipeline.processing():
        for name, text in files.items():
            await pipeline.ingest(scope, Upload(name, text.encode()), flow, name.partition(".")[0])
        for name in files:
            assert (await pipeline.wait(scope, name.partition(".")[0])).state == "done"


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    async def fill(home):
        async with open_pipeline(Settings(home=home)) as pipeline:
            await ingest(pipeline, MIXED, CHINESE | ENGLISH)
            await ingest(pipeline, ONLY_CHINESE, CHINESE)
        return home

    return asyncio.run(fill(tmp_path_factory.mktemp("home")))


@pytest.fixture
def find(home):
    async def find(query, k=10, scope=MIXED, settings=None, doc_id=None, **filters):
        async with open_pipeline(Settings(home=home, **settings or {})) as pipeline:
            hits = await search(await within(pipeline.view(scope), doc_id).check(), query, k, **filters)
        assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)
        assert len({hit.chunk_id for hit in hits}) == len(hits) <= k
        return [(hit.doc_id, hit.clause_id) for hit in hits]

    return find


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("试用期", ("one", "第二条")),
        ("when do I get my salary", ("pilotage_2031", "Article 2")),
        ("cigarettes near petrol", ("four", "Article 3")),
        ("right to anchor", ("four", "Article 2")),
        ("zx-4410", ("pilotage_2031", "Article 3")),
        ("what is ZX-4410 used for", ("pilotage_2031", "Article 3")),
        ("AIS", ("one", "第三条")),
    ],
)
async def test_words_and_meaning_both_find_a_chunk(find, query, first):
    assert (await find(query))[0] == first


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("渡船管理法第三条", ("one", "第三条")),
        ("《中华人民共和国渡船管理法》第３条说什么", ("one", "第三条")),
        ("渡船管理法实施条例第3条", ("two", "第三条")),
        ("桥法第二条 渡船管理", ("three", "第二条")),
        ("第四条", ("one", "第四条")),
        ("Article 2 of the Harbour Safety Code", ("four", "Article 2")),
        ("HSC art. 2(1)", ("four", "Article 2")),
        ("HSC 第3条", ("four", "Article 3")),
        ("pilotage article 2", ("pilotage_2031", "Article 2")),
        ("33 CFR 118.502", ("five", "§ 118.502")),
        ("Article 2 wages", ("pilotage_2031", "Article 2")),
    ],
)
async def test_a_named_clause_comes_first(find, query, first):
    assert (await find(query))[0] == first


async def test_two_named_clauses_each_come_from_their_own_law(find):
    assert await find("桥法第一条和渡船管理法第二条", k=2) == [("three", "第一条"), ("one", "第二条")]


@pytest.mark.parametrize("written", ["第三条", "第3条", " 第 ３ 条 ", "3", "第三条第一款"])
async def test_the_clause_filter_takes_any_spelling(find, written):
    assert await find("救生衣", doc_id="one", clause_id=written) == [("one", "第三条")]


async def test_filters_hold_even_against_a_named_clause(find):
    assert {doc_id for doc_id, _ in await find("渡船管理法第三条", doc_id="two")} == {"two"}
    assert {clause for _, clause in await find("HSC Article 2", clause_id="art. 3")} == {"Article 3"}
    assert await find("anchor", clause_id="Article 99") == []
    with pytest.raises(NotFound):
        await find("anchor", doc_id="absent")


async def test_a_setting_weighs_meaning_against_keywords(find):
    query = "when do I get my salary at night"
    by_words, by_meaning = [await find(query, 30, settings={"search": Search(meaning_share=s)}) for s in (0.01, 0.99)]
    wages = ("pilotage_2031", "Article 2")
    assert by_meaning.index(wages) < by_words.index(wages)


async def test_a_model_adds_no_noise_for_text_that_it_cannot_read(find):
    everything = {"search": Search(min_similarity=0)}
    assert {doc_id for doc_id, _ in await find("船员试用期多长", settings=everything)} <= {"one", "two", "three"}
    assert await find("china people law", scope=ONLY_CHINESE, settings=everything) == []
    assert not {doc_id for doc_id, _ in await find("china people law", 50, settings=everything)} & {"one", "two"}


@pytest.mark.parametrize("query", ["banana smoothie", "photosynthesis", "?!", '" OR * NEAR(', "القانون", "\udcff"])
async def test_a_query_about_nothing_in_the_collection_finds_nothing(find, query):
    assert await find(query, scope=ONLY_CHINESE) == []
    assert await find(query, doc_id="four") == []


@pytest.mark.parametrize(
    ("query", "k", "complaint"), [(" \n", 5, "empty"), ("a" * 10_001, 5, "at most 10,000"), ("a", 0, "1 to 1,000")]
)
async def test_a_query_past_the_limits_is_refused(find, query, k, complaint):
    with pytest.raises(UsageError, match=complaint):
        await find(query, k)


async def test_a_collection_keeps_its_model_whatever_the_settings_say(find):
    other = {"embeddings": Embeddings(model="other/model")}
    assert await find("anchor", settings=other) == await find("anchor") != []


async def test_the_reranker_reorders_only_what_it_reads(find):
    reranked = {"search": Search(reranker=RERANKER)}
    query = "how long can a boat remain"
    before, after = await find(query, 30), await find(query, 30, settings=reranked)
    assert sorted(after, key=str) == sorted(before, key=str)
    assert after.index(("four", "Article 2")) < before.index(("four", "Article 2"))
    assert await find("救生衣", settings=reranked) == await find("救生衣")


async def test_deleted_documents_do_not_crowd_out_live_ones(tmp_path):
    async with open_pipeline(Settings(home=tmp_path, search=Search(candidates=2))) as pipeline:
        files = {f"gone{number}.txt": "lighthouse keeper" for number in range(9)}
        await ingest(pipeline, MIXED, files | {"kept.txt": "Many things stand on the coast, among them a lighthouse."})
        assert len(await search(pipeline.view(MIXED), "lighthouse keeper")) == 10
        for name in files:
            await pipeline.delete(MIXED, name.removesuffix(".txt"))
        assert [hit.doc_id for hit in await search(pipeline.view(MIXED), "lighthouse keeper", 1)] == ["kept"]
        assert await search(pipeline.view(Scope(user="other")), "lighthouse keeper") == []


def test_the_command_reads_queries_as_windows_saves_them(home):
    hits = Command(home).json("search", "-", "-k", "1", given="\ufeff试用期\r\n\r\nright to anchor\r\n".encode())
    assert [(hit["query"], hit["doc_id"]) for hit in hits] == [("试用期", "one"), ("right to anchor", "four")]
    assert "not UTF-8" in Command(home)("search", "-", given="试用期".encode("utf-16"), status=2)[1]


def test_the_command_cites_a_hit_for_people(home):
    output, _ = Command(home)("search", "试用期", "-k", "1")
    assert output.decode().splitlines()[:2] == [
        "1. 渡船管理法 · 第二条第一款",
        "   第二条 船员的试用期不得超过三个月。",
    ]
