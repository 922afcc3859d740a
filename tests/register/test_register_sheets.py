import csv
import io

import pytest
from openpyxl import load_workbook

from pagetrail.errors import BadInput
from streams.register import sheets


def as_saved(rows, encoding, delimiter):
    out = io.StringIO()
    writer = csv.DictWriter(out, sorted(rows[0]), delimiter=delimiter)
    writer.writeheader()
    writer.writerows(rows)
    return out.getvalue().encode(encoding)


async def test_only_the_cells_that_were_edited_come_back(laws):
    first, second, third, *_ = await laws.duties()
    await laws.review(first.duty_id, note="=1+1")
    exported = await laws.duties_as_sheet(await laws.duties(), "csv")
    rows = [*csv.DictReader(io.StringIO(exported.decode("utf-8-sig")))]
    assert rows[0]["note"] == "'=1+1"
    assert (await laws.import_reviews(exported)).unchanged == 5

    await laws.review(second.duty_id, owner="Bob")
    await laws.review(third.duty_id, state="rejected", by="Bob")
    rows[1] |= {"state": "Confirmed", "applies": "no", "conditions": "Where a box is lost\nif it is known"}
    rows[2] |= {"state": "confirmed"}
    rows[3] |= {"state": "done"}
    rows.append(dict.fromkeys(rows[0], "") | {"doc_id": "old", "quote": "liable for damp", "kind": "right"})
    edited = as_saved(rows, "utf-16", ";")
    report = await laws.import_reviews(edited, by="Ann")
    assert (report.changed, report.added, report.unchanged) == (1, 1, 2)
    assert [(each.row, each.message[:21]) for each in report.problems] == [
        (4, "Bob changed the state"),
        (5, "The state that a pers"),
    ]
    duty = await laws.duty(second.duty_id)
    assert (duty.review.state, duty.review.owner, duty.review.applies) == ("confirmed", "Bob", False)
    assert duty.conditions == ["Where a box is lost", "if it is known"]
    again = await laws.import_reviews(edited)
    assert (again.changed, again.added, len(await laws.duties())) == (0, 0, 6)


async def test_a_workbook_has_links_and_no_formula_and_comes_back(laws):
    first = (await laws.duties())[0]
    await laws.review(first.duty_id, note="=1+1")
    book = load_workbook(io.BytesIO(await laws.duties_as_sheet(await laws.duties(), url="https://law.example")))
    row = dict(zip(sheets.COLUMNS, book.active[2], strict=True))
    assert (row["note"].value, row["note"].data_type) == ("=1+1", "s")
    assert row["link"].hyperlink.target.startswith(f"https://law.example/#/document?id=old&start={first.start_pos}&")
    row["owner"].value = "王芳"
    book.save(saved := io.BytesIO())
    assert (await laws.import_reviews(saved.getvalue())).changed == 1
    assert (await laws.duty(first.duty_id)).review.owner == "王芳"


@pytest.mark.parametrize(("data", "reason"), [(b"PK\3\4 torn", "cannot be read"), (b"a,b\n1,2", "no column duty_id")])
def test_a_file_that_is_no_register_is_refused(data, reason):
    with pytest.raises(BadInput, match=reason):
        sheets.read(data)


async def test_taking_an_added_row_in_again_undoes_no_later_review(laws):
    sheet = b"duty_id,doc_id,quote,kind\n,old,liable for damp,right\n"
    assert (await laws.import_reviews(sheet)).added == 1
    (added,) = [each for each in await laws.duties() if each.origin == "person"]
    await laws.review(added.duty_id, state="rejected", by="Bob")

    (problem,) = (await laws.import_reviews(sheet)).problems
    assert problem.message.startswith("Bob changed the state")
    assert (await laws.duty(added.duty_id)).review.state == "rejected"
