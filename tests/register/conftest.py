import pytest

OLD = [
    "The keeper shall lock the vault each night.",
    "Where a box is lost, the keeper shall tell its owner within 30 days of the loss.",
    "A reader shall not remove a map, except as set out in Article 5.",
    "An owner shall pay the yearly storage fee.",
    "A court may borrow any map. The keeper shall not be liable for damp.",
]


def law(articles):
    return "\n\n".join(f"Article {number}\n{text}" for number, text in enumerate(articles, 1)).encode()


@pytest.fixture
def add(library):
    async def add(doc_id="old", articles=OLD, **options):
        return await library.collection().add(law(articles), name=f"{doc_id}.txt", id=doc_id, **options)

    add.articles = OLD
    return add


@pytest.fixture
async def laws(library, add):
    """A collection with one law, `old`."""
    await add(work="records", effective="2001-01-01", attributes={"region": "EU"})
    return library.collection()
