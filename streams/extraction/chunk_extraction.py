"""What the modes gather from one chunk: the records that prove themselves, and those that do not."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from streams.catalog.rejections import Rejection
from streams.extraction import values
from streams.extraction.answers import Item, Parsed, shown, words
from streams.extraction.evidence import Locator, Span, fold
from streams.extraction.findings import Finding
from streams.records import Chunk, Term, Triple
from streams.text.keywords import content_terms, keywords

LONGEST_NAME = 300
_FEWEST_TERMS = 4
"""A shorter definition may be all synonyms."""


class Rejected(Exception):
    """Says why a record is thrown out."""


class ChunkExtraction:
    def __init__(self, chunk: Chunk, entity: Callable[[str], Term]) -> None:
        self.chunk = chunk
        self.entity = entity
        """What a name stands for in this chunk."""
        self.findings: list[Finding] = []
        self.lineage: list[Triple] = []
        self.rejections: list[Rejection] = []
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
        passage = self.chunk.passage
        if not _touches("\n".join([passage.title, *passage.heading_path, self.text]), [subject]):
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
        if not any(terms and 2 * len(terms & present) > len(terms) for terms in (set(keywords(n)) for n in names)):
            raise Rejected(f"The chunk does not mention {_either(names)}.")

    def check_worded(self, definition: str) -> None:
        """A definition may be reworded, but one that has next to none of the chunk's words came from elsewhere."""
        terms = set(content_terms(definition))
        if len(terms) >= _FEWEST_TERMS and 4 * len(terms.intersection(keywords(self.text))) < len(terms):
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
