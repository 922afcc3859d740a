from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from streams.structure.comparison.dates import dates, effective_day
from streams.structure.comparison.signature import ALIKE, shared, signature
from tests.support.versions import ANIMALS, FINES, LUGGAGE, REFUNDS, SCOPE, TICKETS, law


@pytest.mark.parametrize(
    "sentence",
    [
        "本法自2023年6月7日起施行",
        "本办法自二〇二三年六月七日起实施",
        "本规定自 ２０２３ 年 6 月\n7 日起施行，2001年1月1日起施行的《渡船规定》同时废止",
        "It shall apply from 7\u00a0June 2023",
        "These Regulations come into force on 7th June 2023",
        "This Agreement takes effect on the 7th day of June, 2023",
        "Effective date: June 7, 2023",
        "**Effective:** 2023-06-07",
    ],
)
def test_the_day_of_taking_effect_is_found_with_its_quote(sentence):
    text = f"Fares are due by 1 May 2020.\n\n{sentence}\n\nThe old Act is repealed with effect from 9 June 2023."
    (found,) = dates(text)
    assert (found.day, found.role, text[found.start_pos : found.end_pos]) == (date(2023, 6, 7), "effective", sentence)


def test_an_amended_law_does_not_take_effect_on_the_day_of_its_first_version():
    first = "渡船法\n（2007年8月30日会议通过{}）\n第一条 本法自2008年8月1日起施行。"
    assert effective_day(dates(first.format(""))) == date(2008, 8, 1)
    amended = dates(first.format(" 根据2022年6月24日《关于修改的决定》修正"))
    assert [each.role for each in amended] == ["adopted", "amended", "effective"]
    assert effective_day(amended) is None


def test_two_days_or_an_impossible_one_give_no_day():
    assert effective_day(dates("Part 1 applies from 1 May 2020. Part 2 applies from 1 May 2021.")) is None
    assert dates("本法自2023年2月30日起施行。") == []


@given(
    st.lists(st.sampled_from(["2020", "年", "1", "十", "〇", "月", "日", "起施行", " May ", "effective ", "-", "\n"]))
)
def test_a_quote_lies_in_the_text(pieces):
    text = "".join(pieces)
    assert all(0 <= each.start_pos < each.end_pos <= len(text) for each in dates(text))


def test_a_version_shares_its_signature_and_another_law_does_not():
    old = signature(law(SCOPE, TICKETS, REFUNDS))
    assert shared(old, signature(law(SCOPE, TICKETS, REFUNDS).replace(" ", "\n").upper())) == 1
    assert shared(old, signature(law(SCOPE, ANIMALS, TICKETS, REFUNDS.replace("30", "14")))) > ALIKE
    assert shared(old, signature(law(LUGGAGE, ANIMALS, FINES))) < ALIKE
    assert shared(old, signature("Too short.")) == 0
