"""What the modes gather from one chunk: the records that prove themselves, and those that do not."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import zip_longest

from streams.catalog.duties import FoundDuty
from streams.catalog.rejections import Rejection
from streams.extraction import terms, values
from streams.extraction.answers import Item, Parsed, shown, words
from streams.extraction.claims import names as naming
from streams.extraction.claims import negation, quantities
from streams.extraction.evidence import Locator, Span, fold
from streams.extraction.findings import Finding
from streams.records import Chunk, Term, Triple
from streams.text.keywords import content_terms, keywords

LONGEST_NAME = 300
_FEWEST_TERMS = 4
"""A shorter definition may be all synonyms."""
_LONGEST_IN_WORDS = 4
"""Of a name, whose first word too must be in the text if it has a capital."""
_LONGEST_PHRASE = 40
"""A longer object may be the model's own wording."""


class Rejected(Exception):
    """Says why a record is thrown out."""


class ChunkExtraction:
    def __init__(self, chunk: Chunk, entity: Callable[[str], Term]) -> None:
        self.chunk = chunk
        self.entity = entity
        """What a name stands for in this chunk."""
        self.findings: list[Finding] = []
        self.duties: list[FoundDuty] = []
        """Those that share a character with the chunk."""
        self.lineage: list[Triple] = []
        self.rejections: list[Rejection] = []
        self.readings: list[str] = []
        """What an agent read beside the chunk. A name may come from there."""
        passage = chunk.passage
        self.text = "\n".join(filter(None, (passage.table_header, passage.content)))
        """What the model reads. It holds no id or position, so a chunk that only moved keeps its answer."""

    @cached_property
    def _locator(self) -> Locator:
        return Locator(self.chunk.passage.content)

    def sift(self, mode: str, parsed: Parsed, accept: Callable[[Item], None], examples: Iterable[Item] = ()) -> None:
        """`accept` keeps a record, or raises Rejected. `examples` are the records that the model was shown."""
        taught = {fold(words(example.get("subject"))) for example in examples}
        for item in parsed.items:
            try:
                if (subject := words(item.get("subject"))) and fold(subject) in taught:
                    self._check_not_copied(subject)
                accept(item)
            except Rejected as reason:
                self._reject(mode, str(reason), shown(item))
        if not parsed.whole:
            self._reject(mode, "Part of the answer was cut off or broken. Its whole records were kept.", "")

    def _check_not_copied(self, subject: str) -> None:
        """Where a text says only "it", a small model takes the name from an example."""
        if not _touches(self._context, [subject]):
            raise Rejected(f"The subject {subject!r} comes from an example, not from the chunk.")

    def _reject(self, mode: str, reason: str, item: str) -> None:
        passage = self.chunk.passage
        rejection = Rejection(doc_id=passage.doc_id, chunk_id=passage.chunk_id, mode=mode, reason=reason, item=item)
        if rejection not in self.rejections:
            self.rejections.append(rejection)

    def proof(self, item: Item, *names: str) -> Span:
        """Where the record's quote stands. `names` are what the record is about."""
        locator, quote = self._locator, required(item, "quote", longest=None)
        if not (span := locator.find(quote, names)):
            raise Rejected("The quote is not in the chunk.")
        quoted, claimed = values.as_number_or_date(quote), {*map(values.as_number_or_date, names)} - {None}
        if quoted and claimed and claimed.isdisjoint((quoted, quoted.partition("-")[0])):  # A date proves its year.
            raise Rejected(f"The quote gives another value: {quoted}.")
        # A bare name, value or heading states nothing, so its sentence stands for it.
        bare = fold(quote) in map(fold, names) or quoted or not _touches(quote, names)
        return locator.sentence(span) if bare else span

    def check_named(self, span: Span, names: Sequence[str], described_as: str = "") -> None:
        """A true quote under a record about something else proves nothing."""
        self._check_in_chunk(names)
        # A number or a date need not be in the text's own words.
        if any(map(values.as_number_or_date, names)):
            return
        if not _touches(self.chunk.passage.content[slice(*span)], [*names, described_as]):
            raise Rejected(f"The quote's sentence does not mention {_either(names)}.")

    def _check_in_chunk(self, names: Sequence[str]) -> None:
        folded = fold(self.text)
        if any(fold(name) in folded for name in names):
            return
        present = set(keywords(self.text))
        if not any(own and 2 * len(own & present) > len(own) for own in (set(keywords(name)) for name in names)):
            raise Rejected(f"The chunk does not mention {_either(names)}.")

    def borne(self, span: Span, claims: Sequence[str], units: Sequence[str | None] = ()) -> Span:
        """The quote, or its sentence if only that has all the numbers, units and dates of the claims.

        `units` says, for each claim, what a bare number is counted in.
        """
        passage, reason = self.chunk.passage, None
        for each in (span, self._locator.sentence(span)):
            quote, pairs = passage.content[slice(*each)], zip_longest(claims, units)
            reasons = (quantities.unborne(claim, quote, passage.table_header or "", unit) for claim, unit in pairs)
            if not (reason := next(filter(None, reasons), None)):
                return each
        raise Rejected(reason)

    def is_name(self, words: str) -> bool:
        """Such as "Article 5" or "Apollo 11", whose number need not stand in the quote."""
        return (
            not quantities.is_quantity(words) and not quantities.has_unit(words) and fold(words) in fold(self._context)
        )

    def check_ends(self, span: Span, *ends: str) -> None:
        """The quote's sentence names both ends of a fact, or leaves one to the words before it."""
        sentence = self.sentence(span)
        named = [each for each in ends if not quantities.is_quantity(each)]
        for each in named:
            self.check_proper_nouns(each, is_name=len(each.split()) <= _LONGEST_IN_WORDS)
        absent = [each for each in named if not naming.has(sentence, each) and not quantities.has_unit(each)]
        for at, each in enumerate(absent):
            is_place = terms.kind_of(self.entity(each)) != "entity"
            shortened = _touches(sentence, [each]) or naming.points_back(sentence)
            if not is_place and (
                at or not shortened or not (naming.has(self._context, each) or len(each) > _LONGEST_PHRASE)
            ):
                raise Rejected(f"The quote does not name {each[:80]!r}.")

    def check_proper_nouns(self, words: str, is_name: bool = False) -> None:
        if missing := naming.missing_proper_noun(words, self._context, is_name):
            raise Rejected(f"The chunk does not name {missing!r}.")

    def check_negation(self, span: Span, claim: str, is_statement: bool = True) -> None:
        """A value of a row is no statement: another field may hold the "not" that it lacks."""
        sentence = self.sentence(span)
        if self.chunk.passage.content[: self._locator.sentence(span)[0]].rstrip().endswith((":", "：", ";", "；")):
            sentence = self.text if negation.added(claim, sentence) else sentence  # A lead-in may hold the "not".
        if reason := (negation.reversed_in if is_statement else negation.added)(claim, sentence):
            raise Rejected(reason)

    def check_holds(self, span: Span, name: str, holds: bool = True) -> None:
        """For a class that something is said to be of, or a boolean by its name."""
        if reason := negation.contradicted(name, holds, self.sentence(span)):
            raise Rejected(reason)

    def check_fact(self, span: Span, subject: str, predicate: str, value: str) -> Span:
        """All the checks on a subject, predicate and object. Returns the words that bear them."""
        if self.entity(subject).value == self.entity(value).value:
            raise Rejected("The fact leads from an entity to itself.")
        self.check_named(span, [subject, value])
        span = self.borne(span, [predicate, *[each for each in (subject, value) if not self.is_name(each)]])
        self.check_ends(span, subject, value)
        self.check_negation(span, f"{predicate} {value}")
        return span

    def widened(self, span: Span) -> Span:
        """To whole sentences."""
        return self._locator.sentence(span)

    def sentence(self, span: Span) -> str:
        return self.chunk.passage.content[slice(*self.widened(span))]

    @property
    def _context(self) -> str:
        passage = self.chunk.passage
        return "\n".join([passage.title, *passage.heading_path, passage.clause_id or "", self.text, *self.readings])

    def check_worded(self, definition: str) -> None:
        """A definition may be reworded, but one that has next to none of the chunk's words came from elsewhere."""
        own = set(content_terms(definition))
        if len(own) >= _FEWEST_TERMS and 4 * len(own.intersection(keywords(self.text))) < len(own):
            raise Rejected("The definition's words are not in the chunk.")


def _touches(text: str, names: Sequence[str]) -> bool:
    """Whether the text has any of the names, or a word of one."""
    if any(name and fold(name) in fold(text) for name in names):
        return True
    return not set(keywords(text)).isdisjoint(content_terms("; ".join(names)))


def _either(names: Sequence[str]) -> str:
    return " or ".join(map(repr, names))[:300]


def required(item: Item, key: str, longest: int | None = LONGEST_NAME) -> str:
    value = words(item.get(key))
    if not any(map(str.isalnum, value)):
        raise Rejected(f"The record has no {key}.")
    if longest and len(value) > longest:
        raise Rejected(f"The {key} is longer than {longest} characters.")
    return value
