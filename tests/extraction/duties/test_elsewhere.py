from tests.support.rules import duties, register


def articles(*texts):
    return "\n\n".join(f"Article {number}\n{text}" for number, text in enumerate(texts, 1))


def test_a_later_paragraph_makes_an_exception_to_those_that_it_names():
    law = articles(
        "1. The keeper shall burn old lists.\n2. The keeper shall sweep.\n"
        "3. Paragraph 1 shall not apply if:\n(a) a court asks; or\n(b) the owner objects.",
        "The owner shall pay. That obligation shall not apply to a school.",
        "1. A reader shall sign.\n2. This Article does not apply to children.",
    )
    assert duties(law) == [
        "The keeper | must | burn old lists "
        "| not if: Paragraph 1 shall not apply if: (a) a court asks; or (b) the owner objects",
        "The keeper | must | sweep",
        "The owner | must | pay | not if: That obligation shall not apply to a school",
        "A reader | must | sign | not if: This Article does not apply to children",
    ]


def test_a_later_paragraph_makes_an_exception_in_chinese():
    law = "第一条 读者应当登记。\n儿童借阅的，不适用前款规定。\n"
    law += "第二条 保管人不得外借。但是，经批准的除外。\n第三条 本法自公布之日起施行。"
    assert duties(law) == [
        "读者 | must | 登记 | not if: 儿童借阅的，不适用前款规定",
        "保管人 | must_not | 外借 | not if: 但是，经批准的除外",
    ]


def penalties(law):
    return {each.pinpoint: [penalty.pinpoint for penalty in each.penalties] for each in register(law).duties}


def test_a_duty_leads_to_the_provision_that_punishes_its_breach():
    law = articles(
        "The keeper shall sweep.",
        "The owner shall pay.",
        "The Board shall hear both sides.",
        "Infringements shall, in accordance with Article 3, be subject to a fine of EUR 10:\n"
        "(a) those of Article 1;\n(b) those of Articles 1 to 2.",
    )
    expected = {"Article 1": ["Article 4(a)", "Article 4(b)"], "Article 2": ["Article 4(b)"], "Article 3": []}
    assert penalties(law) == expected


def test_a_chinese_duty_leads_to_its_penalty():
    law = "第一条 读者应当登记。\n第二条 保管人应当公告。\n第三条 违反本法第一条规定的，依照本法第二条处以罚款。"
    assert penalties(law) == {"第一条第一款": ["第三条第一款"], "第二条第一款": []}
