"""Whether English words name somebody who can act."""

import re

from streams.extraction.duties.drafts import IsActor
from streams.extraction.duties.english.subjects import AFTER_HEAD, OPENER
from streams.extraction.patterns.prose import Span

_ACTOR = re.compile(
    r"(?:\w{2,}(?:er|or|ee|ant|ian|ist)|(?:authorit|bod|part|entit|agenc|compan|secretar|ministr|beneficiar|countr"
    r"|intermediar|subsidiar|laborator|counterpart|municipalit|facilit|universit|attorne|depositar|notar|societ)(?:y"
    r"|ie)"
    r"|person|individual|subject|state|commission|board|council|court|tribunal|parliament|government|department|office"
    r"|organi[sz]ation|institution|association|corporation|undertaking|businesse?|bank|firm|group|panel|forum|staff"
    r"|associate|representative|recipient|respondent|client|agent|student|patient|resident|president|parent|chair|judge"
    r"|citizen|official|principal|landlord|personnel|witness|counsel|union|ltd|limited|inc|corp|llc|plc|gmbh"
    r"|secretariat"
    r"|administration|establishment|enterprise|clearinghouse|hospital|school|centre|expert|professional|delegate|crew"
    r"|head|team|college|consortium|partnership|platform|people|child|children|police"
    r"|affiliate|candidate|anyone|everyone|nobody|whoever|you|we|vessel|branch|branche|network|unit"
    r"|directorate(?:-general)?|kingdom|republic|clerk|registrar|magistrate|justice|constable|sheriff"
    r"|treasury|executive|chief|deputy|proxy|surety|plaintiff|accused|advocate|spouse|heir|nurse|pilot|captain|guest"
    r"|architect|\w*m[ae]n|\w+person|apprentice|cabinet|senate|legislature|assembly|county|city|charity"
    r"|club)s?\.?",
    re.IGNORECASE,
)
_THING = re.compile(
    r"(?:order|number|matter|chapter|paper|letter|transfer|register|answer|power|waiver|offer|identifier|parameter"
    r"|header|water|other|former|latter|error|factor|sector|indicator|behaviou?r|vector|fee|agree|degree|guarantee|grant"
    r"|list|checklist|variant|disclaimer|manner|quarter|tender|barrier|border|floor|door|weather|dossier|covenant"
    r"|layer|warrant|character|container|chamber|cover|filter|never|ever|however|either|further|together|after|under"
    r"|meter|plant|prior|major|minor|relevant|pursuant|significant|important|whether|over|per|for|nor|three|free"
    r"|decree|remainder|hereunder|thereunder|later|earlier|higher|lower|greater|lesser|elevator|interior|exterior"
    r"|specimen|regimen|abdomen|bitumen|lumen|semen|human|german|roman)s?",
    re.IGNORECASE,
)
_INITIALS = re.compile(r"(?:[A-Z]{2,7}s?|Euro(?:pol|just|stat)|Congress)")
_PROPER_NAME = re.compile(
    r"(?!(?:This|That|These|Those|There|Such|Time|Rent|Notice|Consent|Data|Work|Use|Aid|Support|Each|Both|None)$)"
    r"[A-Z][a-z]{2,}(?<!ing)(?<!ion)(?<!ment)(?<![ae]nce)(?<!ity)(?<!ure)(?<!age)(?<!al)(?<!s)"
)
_DETERMINER = re.compile(
    r"(?:only |then )?(?:(?:the|an?|each|every|any|all|no|such|that|this|these|those|both|n?either"
    r"|said)(?: of)? ){0,2}",
    re.IGNORECASE,
)
_CONJUNCTION = re.compile(r",? (?:and/or|and|or|nor),? |, ", re.IGNORECASE)
_AGENT = re.compile(r"\b(?:by|(?<=due )from) ((?:(?!by )[\w'’-]+ ?){1,12})", re.IGNORECASE)
_OF_A_CONDITION = re.compile(
    r"(?:where|when|if|whenever|unless|should|once|after|before|while|during which)(?:, [^,]{1,80},)? ", re.I
)
_WORD = re.compile(r"[\w'’-]+")
_OTHER_VERB = re.compile(r"\b(?:\w+ed|made|given|held|laid down|set)\b(?: \w+)? $|\b(?:that|which|who) ")
_MORE_VERBS = re.compile(r",?(?: \w+,?)* (?:and|or) \w+ ")
_PAYER = re.compile(r"\bat ((?:the )?[A-Z]\w+)['’]s (?:own |sole )*(?:cost|expense)")
_PAYER_AFTER = re.compile(r"\bat the (?:sole )?(?:cost|expense)(?: and expense)? of ((?:the )?[A-Z]\w+)")


def head(name: str) -> str:
    """The name without its article and what follows its noun: "supervisory authority"."""
    determiner = _DETERMINER.match(name)
    name = name[determiner.end() if determiner else 0 :]
    after = AFTER_HEAD.search(name)
    return name[: after.start() if after else None].strip()


def _name_of(party: str) -> str:
    """As `head`, but "Chair of the Board" stays whole."""
    name = head(party)
    owner = re.match(r" of ((?:the )?)", party[party.find(name) + len(name) :])
    return f"{name} of {owner[1]}{head(party.partition(f'{name} of ')[2])}" if owner else name


def is_actor_word(word: str) -> bool:
    return _ACTOR.fullmatch(word) is not None and not _THING.fullmatch(word)


def _is_one_actor(words: str, is_actor: IsActor) -> bool:
    name = head(words)
    last = name.rpartition(" ")[2]
    if not name or len(name.split()) > 8:
        return False
    is_initials = _INITIALS.fullmatch(last) is not None and (not words.isupper() or len(words) < 6)
    return is_actor_word(last) or is_initials or is_actor(name) or name.lower().rstrip("s").endswith("health plan")


def names_an_actor(words: str, is_actor: IsActor) -> bool:
    """Of "the keeper or its staff" the first counts, and of "a natural or legal person" the whole."""
    is_law = head(words).endswith((" law", " legislation"))
    return _is_one_actor(words, is_actor) or (not is_law and _is_one_actor(_CONJUNCTION.split(words)[0], is_actor))


def each_of(party: str, is_actor: IsActor) -> list[str]:
    """The names in "the keeper and the owner". "A natural or legal person" is one."""
    parts = [part for part in _CONJUNCTION.split(party) if not OPENER.match(part)]
    if len(parts) > 1 and all(_is_one_actor(part, is_actor) for part in parts):
        return [*dict.fromkeys(map(_name_of, parts))]
    return [_name_of(party) or party]


def is_proper_name(words: str) -> bool:
    """One word with a capital that is no abstract noun and no plural: a country, or a company."""
    return _PROPER_NAME.fullmatch(words) is not None and not _THING.fullmatch(words)


def leading_actor(text: str, start: int, end: int, is_actor: IsActor) -> Span | None:
    """The longest name of an actor, of a few words, that starts here."""
    found = None
    for word in [*_WORD.finditer(text, start, min(end, start + 120))][:7]:
        words = text[start : word.end()]
        if "," in words or (word.start() > start and AFTER_HEAD.match(text, word.start() - 1, end)):
            break
        if _is_one_actor(words, is_actor):
            found = start, word.end()
        elif found and word[0] not in ("and", "or", "the", "its"):
            break
    return found


def agent(text: str, start: int, end: int, is_actor: IsActor) -> Span | None:
    """Who is to do it, after a passive verb: "by the keeper", or "at the Tenant's cost"."""
    for found in _AGENT.finditer(text, start, end):
        between = text[start : found.start()]
        if _OTHER_VERB.search(between) and not _MORE_VERBS.fullmatch(between):  # The fee set by the keeper.
            break
        if actor := leading_actor(text, found.start(1), end, is_actor):
            return actor
    payer = _PAYER.search(text, start - len("at"), end) or _PAYER_AFTER.search(text, start, end)
    return payer.span(1) if payer and _is_one_actor(payer[1], is_actor) else None


def antecedent(text: str, front: Span, is_actor: IsActor) -> Span | None:
    """Who "it" is in "Where the keeper is away, it shall"."""
    opened = _OF_A_CONDITION.search(text, *front)
    return leading_actor(text, opened.end(), front[1], is_actor) if opened else None
