"""Files without pages of their own, through the pipeline: printed pages, encodings and limits."""

import docx
import pytest

from pagetrail import UsageError
from streams.documents import parts
from streams.settings import Conversion, Limits
from tests.support.office import saved


def rules():
    document = docx.Document()
    document.add_paragraph("Article 1 Every ferry shall carry a lamp.")
    document.add_page_break()
    document.add_paragraph("Article 2 The owner shall report a leak.")
    return saved(document)


async def test_an_upgrade_gives_a_word_file_pages_and_a_later_run_reuses_them(
    converter, library, settings, monkeypatch
):
    laws = library.collection()
    settings.conversion = Conversion(enabled=False)
    plain = await laws.add(rules(), name="rules.docx", id="rules", flow="search-only")
    text = await plain.text()
    settings.conversion = Conversion()
    assert [(each.state, each.pages, each.parts[0]) for each in await laws.upgrade()] == [("done", 2, "pages")]

    monkeypatch.setattr("streams.stages.whole_files._print", None)
    monkeypatch.setitem(parts.VERSIONS, "structure", parts.VERSIONS["structure"] + 1)
    assert [(each.state, each.pages, each.warnings) for each in await laws.upgrade()] == [("done", 2, [])]
    hit = (await laws.search("leak"))[0]
    assert (hit.clause_id, hit.page_nums, [box.page_num for box in hit.boxes]) == ("Article 2", [2], [2])
    assert (await laws.get(hit.page_image_paths[0])).startswith(b"\x89PNG")
    assert (plain.pages, await (await laws.document("rules")).text()) == (0, text)


async def test_a_word_file_keeps_its_text_when_the_converter_fails(library, settings):
    settings.conversion = Conversion(program="false")
    document = await library.collection().add(rules(), name="rules.docx", flow="search-only")
    assert (document.state, document.pages, document.chunks) == ("done", 0, 2)
    assert document.warnings[0].startswith("The document has no page images.")


async def test_a_named_encoding_makes_a_new_run_and_is_kept(library):
    async def text(**options):
        content = "Die Gebühr".encode("cp850")
        return await (await library.collection().add(content, name="a.txt", flow="search-only", **options)).text()

    assert [await text(encoding="mac_roman"), await text(encoding="IBM850"), await text()] == [
        "Die GebÅhr",
        "Die Gebühr",
        "Die Gebühr",
    ]
    with pytest.raises(UsageError, match="'base64' is no encoding"):
        await text(encoding="base64")


async def test_too_many_chunks_are_refused(library, settings):
    settings.limits = Limits(chunks=1)
    document = await library.collection().add(rules(), name="rules.docx", flow="search-only")
    assert (document.state, document.error) == (
        "failed",
        "The file gives 2 chunks, over the limit of 1 (limits.chunks).",
    )
