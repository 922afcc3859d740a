"""Clauses that a contract counts I., II., III. or A., B., C. or 一、二、三、"""

import re
from collections.abc import Callable, Iterator

from streams.structure.clause_ids import BARE, TIAO, ClauseId
from streams.structure.clauses.candidates import STRONG, Candidate
from streams.structure.clauses.genre import Genre
from streams.structure.clauses.openings import Opening, Place
from streams.structure.clauses.sequences import Breaks
from streams.text.numerals import CHINESE, chinese, letters, roman

_LINE = re.compile(
    r"^[^\S\n]*+(?P<markup>(?:#{1,6} )?(?:\*\*)?)"
    rf"(?P<label>[IVXL]{{1,7}}|[A-Z]|[{CHINESE}]{{1,3}}(?=、))(?P<separator>\.\**+[^\S\n]++\**+(?=[A-Z])|、)(?P<rest>.{{2,200}})",
    re.MULTILINE,
)
_FEWEST = 3
_SHARE_OF_TEXT = 0.4


def lettered(text: str, genre: Genre, breaks: Breaks) -> list[Candidate]:
    """A run that misses no letter and takes up much of the text before the annexes."""
    lines = [*_LINE.finditer(text)]
    # In a Chinese notice or decision, 一、 counts topics and not clauses.
    is_a_contract = "本合同" in genre.own_names or "本协议" in genre.own_names
    for written in (chinese, roman, letters) if is_a_contract else (roman, letters):
        run = max(_runs(lines, written), key=_length, default=[])
        if len(run) >= _FEWEST:
            end = next((at for at in breaks.annexes if at > run[-1].start_pos), len(text))
            if _length(run) > _SHARE_OF_TEXT * end:
                return run
    return []


def _length(run: list[Candidate]) -> int:
    return run[-1].start_pos - run[0].start_pos


def _runs(lines: list[re.Match[str]], written: Callable[[int], str]) -> Iterator[list[Candidate]]:
    run: list[Candidate] = []
    for line in lines:
        number = 1 if line["label"] == written(1) else len(run) + 1
        if line["label"] != written(number) or not (found := _candidate(line, number)):
            continue
        if number == 1 and run:
            yield run
            run = []
        run.append(found)
    if run:
        yield run


def _candidate(line: re.Match[str], number: int) -> Candidate | None:
    """Recitals and list items have letters too, but no caption."""
    label, markup = line["label"], line["markup"]
    opening = Opening(
        line.start("markup"), line.start("label"), Place.PARAGRAPH, bool(markup), False, markup.count("#"), False
    )
    named = ClauseId(label, BARE, (number,)) if label.isascii() else ClauseId(f"第{label}条", TIAO, (number,))
    found = Candidate(opening, named, STRONG, line["rest"].rstrip(), line["separator"])
    return found if named.style == TIAO or found.has_caption else None
