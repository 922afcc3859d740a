import pytest

from tests.support.rules import duties, register

ENGLISH = {
    "Where a box is wet, the keeper shall, within two days of the flood, dry it, unless it is empty.": [
        "the keeper | must | dry it | if: Where a box is wet | not if: unless it is empty"
        " | by: within two days of the flood"
    ],
    "The keeper shall open the vault and shall not leave it, but may rest.": [
        "The keeper | must | open the vault",
        "The keeper | must_not | leave it",
        "The keeper | may | rest",
    ],
    "If it rains, the keeper shall close and the reader shall leave.": [
        "the keeper | must | close | if: If it rains",
        "the reader | must | leave | if: If it rains",
    ],
    "Where a reader tears a page, he shall pay.": ["a reader | must | pay | if: Where a reader tears a page"],
    "If any builder's, painter's or roofer's lien shall be filed, the Tenant shall pay it.": [
        "the Tenant | must | pay it | if: If any builder's, painter's or roofer's lien shall be filed"
    ],
    "Should the keeper fail, the owner shall pay.": ["the owner | must | pay | if: Should the keeper fail"],
    "Effective on the first day, Tenant shall pay.": ["Tenant | must | pay | if: Effective on the first day"],
    "The keeper or, if away, the owner shall sign.": ["The keeper or, if away, the owner | must | sign"],
    "It shall be the duty of every employer to warn his staff.": ["every employer | must | warn his staff"],
    "Repairs are the responsibility of Tenant. The fee shall be payable by Landlord.": [
        "Tenant | must | Repairs are the responsibility of Tenant",
        "Landlord | must | The fee shall be payable by Landlord",
    ],
    "Tenant shall pay. Tenant accepts the risk, and agrees to mend the roof. Tenant agrees that it will not sublet.": [
        "Tenant | must | pay",
        "Tenant | must | mend the roof",
        "Tenant | must_not | sublet",
    ],
    "Tenant shall pay. Tenant agrees, within ten days, to sign.": [
        "Tenant | must | pay",
        "Tenant | must | sign | by: within ten days",
    ],
    "A reader who tears a page commits an offence and shall on conviction be liable to a fine.": [],
    "The Board shall meet. It shall keep minutes.": ["The Board | must | meet", "The Board | must | keep minutes"],
    "The owner shall be told by the keeper.": ["the keeper | must | The owner shall be told by the keeper"],
    "The fee set by the keeper shall be paid promptly.": [
        "- | must | The fee set by the keeper shall be paid promptly | by: promptly"
    ],
    "A reader who is under age must bring a parent.": ["A reader | must | bring a parent | if: who is under age"],
    "Readers are prohibited from eating, and the keeper is required to warn them.": [
        "Readers | must_not | eating",
        "the keeper | must | warn them",
    ],
    "It shall be prohibited for any person to sell a record.": ["any person | must_not | sell a record"],
    "In no event shall Tenant sublet the cellar.": ["Tenant | must_not | sublet the cellar"],
    "The keeper shall, at any time, not lend maps.": ["The keeper | must_not | lend maps"],
    "An owner has the right to a copy, as the keeper shall know.": [
        "An owner | right | a copy, as the keeper shall know"
    ],
    "Tenant agrees to paint the door, and Landlord will pay. The rain will fall. This shall apply.": [
        "Tenant | must | paint the door",
        "Landlord | must | pay",
    ],
    "The keeper shall list the records which a reader may see.": [
        "The keeper | must | list the records which a reader may see"
    ],
    "The keeper shall give information if a court asks.": [
        "The keeper | must | give information | if: if a court asks"
    ],
    "The keeper shall name the place where it lies.": ["The keeper | must | name the place where it lies"],
    "The <b>Keeper</b> shall not, during a flood, leave.": ["The <b>Keeper | must_not | during a flood, leave"],
    "The keeper shall, where possible, not later than two days after it, report.": [
        "The keeper | must | report | if: where possible | by: not later than two days after it"
    ],
    "The keeper may refuse to act on the request, and shall sign.": [
        "The keeper | may | refuse to act on the request",
        "The keeper | must | sign",
    ],
    "The keeper shall reply by 1 May 2030.": ["The keeper | must | reply by 1 May 2030 | by: by 1 May 2030"],
    "The keeper shall sign. The list shall be in ink.": [
        "The keeper | must | sign",
        "- | must | The list shall be in ink",
    ],
}

CHINESE = {
    "在借阅期间，除档案损毁的情形外，保管人不得收回档案。": [
        "保管人 | must_not | 收回档案 | if: 在借阅期间 | not if: 除档案损毁的情形外"
    ],
    "读者遗失档案的，应当在三日内报告，并在十日内赔偿。": [
        "读者 | must | 在三日内报告 | if: 读者遗失档案的 | by: 在三日内",
        "读者 | must | 在十日内赔偿 | if: 读者遗失档案的 | by: 在十日内",
    ],
    "甲方与乙方协商一致，可以续期；但是法律另有规定的除外。应当登记。": [
        "甲方与乙方 | may | 续期 | if: 协商一致 | not if: 但是法律另有规定的除外",
        "- | must | 登记",
    ],
    "读者涂改档案的，由主管部门责令改正；造成损失的，应当赔偿。": [
        "读者 | must | 赔偿 | if: 读者涂改档案的 | if: 造成损失的"
    ],
    "读者涂改档案的，由主管部门给予警告，可以并处罚款。禁止任何人拍照，不得喧哗。": [
        "主管部门 | may | 并处罚款 | if: 读者涂改档案的",
        "任何人 | must_not | 拍照",
        "- | must_not | 喧哗",
    ],
    "保管人收取的费用不得高于成本。": ["- | must_not | 保管人收取的费用不得高于成本"],
    "档案信息处理者应当保密。": ["档案信息处理者 | must | 保密"],
    "除登记外，收到申请的部门还应当公告。": ["收到申请的部门 | must | 公告"],
    "禁止持有钥匙的人员进入库房。保管人应当在场。": ["持有钥匙的人员 | must_not | 进入库房", "保管人 | must | 在场"],
    "目录应当由保管人编制。": ["保管人 | must | 目录应当由保管人编制"],
    "读者要求复制的，应当准许。": ["- | must | 准许 | if: 读者要求复制的"],
}


@pytest.mark.parametrize(("text", "expected"), [*ENGLISH.items(), *CHINESE.items()])
def test_a_sentence_gives_its_duties(text, expected):
    assert duties(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "The keeper shall not be liable for damp.",
        "The keeper shall not be required to attend.",
        "This Act shall apply to maps.",
        "A record shall mean a paper.",
        "A reader shall be deemed to have agreed.",
        "The list shall be in ink.",
        "保管人认为应当考虑的其他因素。",
        "逾期的，应当视为放弃。",
    ],
)
def test_a_modal_that_binds_nobody_is_listed_for_review(text):
    found = register(text)
    assert (found.duties, [each.sentence.text for each in found.unread]) == ([], [text[:-1]])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("reply not later than 72 hours after the loss", (72, "hour", "after", "the loss")),
        ("reply without delay and in any event within one month of receipt", (1, "month", "after", "receipt")),
        ("reply within thirty (30) business days", (30, "working day", "after", None)),
        ("give notice at least two weeks before the sale", (2, "week", "before", "the sale")),
        ("count the boxes every three years", (3, "year", "every", None)),
        ("reply without delay", (None, None, None, None)),
        ("自收到申请之日起十五个工作日内答复", (15, "working day", "after", "收到申请之日")),
        ("提前三十日通知", (30, "day", "before", None)),
        ("在开馆前清点", (None, None, "before", "开馆")),
    ],
)
def test_a_deadline_has_a_number_a_unit_and_what_starts_it(text, expected):
    [duty] = register(f"The keeper shall {text}." if text.isascii() else f"保管人应当{text}。").duties
    [due] = duty.deadlines
    assert (due.amount, due.unit, due.direction, due.event and due.event.text) == expected
