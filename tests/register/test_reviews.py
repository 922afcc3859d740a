import asyncio

import pytest

from pagetrail.errors import Conflict, NotFound, UsageError
from streams.records import Scope, Submission
from tests.support.workers import eventually


def states(duties):
    return [(each.pinpoint, each.review and each.review.state) for each in duties]


async def confirm_all(laws):
    for duty in await laws.duties():
        await laws.review(duty.duty_id, state="confirmed", owner="Ann")


async def test_the_register_is_filtered_and_paged_and_leads_to_its_words(laws, add):
    await add("other", ["The keeper must dust.", "Fees.", "End."], flow="search-only")
    found, text = await laws.duties(), await (await laws.document("old")).text()
    assert [each.kind for each in found] == ["must", "must", "must_not", "must", "may"]
    assert "other: their flow gives no facts" in found.warnings[0]
    lost = found[1]
    assert text[lost.start_pos : lost.end_pos] == lost.evidence[0].quote == add.articles[1][:-1]
    assert {each.role: text[each.start_pos : each.end_pos] for each in lost.parts}["party"] == "the keeper"
    assert (lost.deadline_details[0].amount, lost.deadline_details[0].event) == (30, "the loss")

    assert await laws.duties("KEEPER", kind="must", contains="owner", where={"region": "EU"}) == [lost]
    assert await laws.duties(where={"region": "CN"}) == await laws.duties(as_of="2000-01-01") == []
    first = await laws.duties(limit=2)
    assert [*first, *await laws.duties(after=first.next)] == found
    assert [each.sentence for each in await laws.unread_sentences()] == ["The keeper shall not be liable for damp"]
    with pytest.raises(UsageError, match="must_not"):
        await laws.duties(kind="mustnot")
    with pytest.raises(NotFound):
        await laws.review("old:123", state="confirmed")


async def test_two_people_editing_at_once_lose_nothing(laws):
    duty_id = (await laws.duties())[0].duty_id
    changes = {"state": "confirmed", "owner": "Bob", "note": "Checked", "applies": False, "party": "The warden"}
    await asyncio.gather(
        *(laws.review(duty_id, by=name, revision=0, **{name: value}) for name, value in changes.items())
    )
    duty = await laws.duty(duty_id)
    assert (duty.party, duty.review.corrected, duty.review.revision) == ("The warden", ["party"], 5)
    assert (duty.review.state, duty.review.owner, duty.review.note, duty.review.applies) == (*changes.values(),)[:4]
    with pytest.raises(Conflict, match="owner"):
        await laws.review(duty_id, revision=0, owner="Cy", by="Cy")
    assert (await laws.review(duty_id, party="The keeper", note="")).review.corrected == []
    assert [each.duty_id for each in await laws.duties(state="confirmed", owner="bob", applies=False)] == [duty_id]


async def test_reviews_and_added_duties_outlive_a_new_run_and_another_flow(laws):
    await confirm_all(laws)
    added = await laws.add_duty("old", "shall not be  liable for damp", kind="right", party="keeper")
    assert (added.pinpoint, added.origin, await laws.unread_sentences()) == ("Article 5", "person", [])
    before = [(each.duty_id, each.review) for each in await laws.duties()]
    await laws.process("old", flow="search-only")
    assert {each.review.state for each in await laws.duties()} == {"confirmed"}
    await laws.process("old", flow="graphrag", force=True)
    assert [(each.duty_id, each.review) for each in await laws.duties()] == before
    with pytest.raises(UsageError, match="does not have the words"):
        await laws.add_duty("old", "The keeper shall fly", kind="must")


async def test_a_new_version_keeps_rechecks_or_outdates_each_review(laws, add):
    await confirm_all(laws)
    lock, lost, remove, _, borrow = add.articles
    amended = ["A clerk must wear gloves.", lock, lost.replace("30", "10"), remove.replace("5", "6"), "Aims.", borrow]
    await add("new", amended, work="records", effective="2020-01-01")
    found = await laws.duties()
    expected = [("Article 1", None), ("Article 2", "confirmed"), ("Article 3", "recheck"), ("Article 4", "confirmed")]
    expected += [("Article 6", "confirmed"), ("Article 4", "obsolete")]
    assert states(found) == expected
    changed = found[2]
    assert (changed.review.owner, [(e.removed, e.added) for e in changed.review.edits]) == ("Ann", [("30", "10")])
    assert {each.review.state for each in await laws.duties(as_of="2010-01-01")} == {"confirmed"}

    assert (await laws.review(changed.duty_id, note="Look")).review.state == "recheck"
    await laws.delete("old")
    assert states(await laws.duties()) == expected
    review = (await laws.review(changed.duty_id, state="confirmed")).review
    assert (review.state, review.was, [each.automatic for each in review.history]) == (
        "confirmed",
        None,
        [False, True, False, False],
    )


async def test_a_replaced_file_is_checked_again_and_a_deleted_one_takes_its_reviews(laws, add, pipeline):
    await confirm_all(laws)
    await add("old", [each.replace("30", "10") for each in add.articles if "fee" not in each] + ["Aims."])
    assert [state for _, state in states(await laws.duties())] == [
        *("confirmed", "recheck", "confirmed", "confirmed", "obsolete")
    ]
    await laws.delete("old")
    await pipeline.upkeep.sweep.at_once()
    await add()
    assert {each.review for each in await laws.duties()} == {None}


async def test_a_corrected_deadline_is_found_by_its_words(laws):
    first = (await laws.duties())[0]
    await laws.review(first.duty_id, deadlines=["before Michaelmas"])
    assert [each.duty_id for each in await laws.duties(contains="michaelmas")] == [first.duty_id]


async def test_a_version_that_is_removed_through_the_topic_hands_its_reviews_on(laws, add, pipeline):
    await confirm_all(laws)
    await add("new", work="records", effective="2002-01-01")

    async def is_gone():
        return not (await pipeline.services.catalog.document(Scope(), "old")).wanted

    async with pipeline.processing():
        await pipeline.runner.stepper.send([Submission(name="old.txt", id="old", remove=True)])
        await eventually(is_gone)
    assert {each.review.state for each in await laws.duties()} == {"confirmed"}
