LAW = (
    "Article 1\nThe keeper shall seal the vault in winter. The lists shall be in ink.\n\n"
    "Article 2\nIf a box is lost, the keeper shall not charge a fee.\n\n"
    "Article 3\nOwners collect their boxes within 9 days. The keeper shall not be liable.\n"
)


def duty(party, kind, action, quote, **limits):
    return {"party": party, "kind": kind, "action": action, "quote": quote, **limits}


ANSWERS = {
    "seal the vault": [
        duty("keeper", "must", "seal the vault", "seal the vault", conditions=["in winter"]),
        duty("The keeper", "must", "be in ink", "The lists shall be in ink"),
        duty("keeper", "must", "seal the vault", "seal the vault", deadlines=["within 3 days"]),
    ],
    "box is lost": [duty("keeper", "may", "charge a fee", "charge a fee")],
    "Owners collect": [
        duty("Owners", "must", "collect their boxes", "Owners collect their boxes", deadlines=["within 9 days"]),
        duty("keeper", "must_not", "be liable", "The keeper shall not be liable"),
    ],
}


def answer(call):
    text = call.messages[-1]["content"]
    if "duties" in call.schema["properties"]:
        return {"duties": next(found for words, found in ANSWERS.items() if words in text)}
    fact = {"subject": "keeper", "predicate": "must not charge", "object": "fee", "quote": "shall not charge a fee"}
    return {"relationships": [fact] * ("box is lost" in text)}


async def test_a_model_adds_to_the_register_only_what_the_text_bears(library, server, flow):
    server.answer, laws = answer, library.collection()
    await laws.add(LAW.encode(), name="law.txt", flow=flow(duties={}, relationships={}))
    found = [(e.party, e.kind, e.conditions, e.deadlines, e.origin) for e in await laws.duties()]
    assert found == [
        ("The keeper", "must", ["in winter"], [], "model"),
        ("The keeper", "must", [], [], "model"),
        ("the keeper", "must_not", ["If a box is lost"], [], "rules"),
        ("Owners", "must", [], ["within 9 days"], "model"),
    ]
    assert [each.reason[:22] for each in await laws.rejected()] == [
        *("The deadline 'within 3", "The text says 'shall n", "The sentence binds nob")
    ]
    [fact] = await laws.facts(predicate="must not charge")
    assert fact.object == "fee [condition: If a box is lost]"
