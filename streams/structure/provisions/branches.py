"""The paragraphs and points inside one clause, recital or annex."""

from collections import Counter
from collections.abc import Sequence

from streams.structure.clause_ids import CHINESE_LEVELS
from streams.structure.provisions.lines import Step, announces, ending, is_finished, steps
from streams.structure.provisions.markers import TERM, Marker
from streams.structure.provisions.nesting import Place, Setting, nest
from streams.structure.provisions.printing import Printing
from streams.structure.provisions.quotations import quotations
from streams.structure.provisions.tree import Kind, Provision, Span
from streams.structure.splitting import strip
from streams.structure.wording import plain
from streams.text.numerals import chinese, value_of

_FULL_STOPS = (".", "。", ".”", "。”", ".’")


class Ids:
    """Makes ids unique in a document: the second art_1 is art_1-2."""

    def __init__(self) -> None:
        self._seen: Counter[str] = Counter()

    def unique(self, wanted: str) -> str:
        wanted = "".join(char if char.isalnum() or char in "_." else "-" for char in wanted)
        while self._seen[wanted]:
            self._seen[wanted] += 1
            wanted = f"{wanted}-{self._seen[wanted] - 1}"
        self._seen[wanted] = 2
        return wanted


def branches(text: str, root: Provision, ids: Ids, printing: Printing) -> list[Provision]:
    """The root and its descendants, in the text's order."""
    quoted = list(quotations(text, root.text_pos, root.end_pos))
    row = list(steps(text, root, quoted, printing))
    settings = [
        Setting(step.is_run_in or announces(text, step.start_pos), _is_paragraph(text, before))
        for before, step in zip([None, *row], row, strict=False)
        if step.marker
    ]
    places = iter(nest([step.marker for step in row if step.marker], settings))
    placed = [(step, next(places) if step.marker else None) for step in row]

    upcoming: list[Place | None] = [None]
    for _, place in reversed(placed[1:]):
        upcoming.append(place or upcoming[-1])
    builder = _Builder(text, root, ids)
    for step, place in placed:
        following = upcoming.pop()
        if step.marker and place:
            builder.add_item(step, step.marker, place)
        elif not step.marker or step.start_pos == root.text_pos:
            builder.add_paragraph(step.start_pos, following)
    return builder.finish(quoted)


def _is_paragraph(text: str, step: Step | None) -> bool:
    return step is not None and not step.marker and is_finished(text, step.start_pos)


class _Builder:
    def __init__(self, text: str, root: Provision, ids: Ids) -> None:
        self._text, self._root, self._ids = text, root, ids
        self._all, self._open = [root], [root]
        self._is_chinese = root.kind == "clause" and root.pinpoint.startswith("第")
        """Then every paragraph is a 款, though it has no number, and the markers stand one level lower."""
        self._paragraphs = 0
        self._words_from = root.text_pos
        """Where the last paragraph of the innermost open provision starts."""
        self._last_child: dict[str, Provision] = {}

    def add_item(self, step: Step, marker: Marker, place: Place) -> None:
        if self._is_chinese and len(self._open) == 1:
            self._add_kuan(step.start_pos)
        self._close(place.depth + self._is_chinese, step.start_pos)
        parent = self._open[-1]
        sibling = self._last_child.get(parent.provision_id)
        if sibling and not place.is_first:
            lead_in = sibling.lead_in
        else:
            lead_in = self._lead_in(parent, step.start_pos) or (sibling.lead_in if sibling else None)
        is_term = marker.readings[0].style == TERM
        is_paragraph = parent is self._root and parent.kind == "clause" and not lead_in
        kind: Kind = "paragraph" if is_paragraph or is_term else "point"
        name = f"{'def' if is_term else 'para' if is_paragraph else 'point'}_{_in_digits(marker.label)}"
        item = self._add(kind, name, self._pinpoint(parent, marker, is_term), step.start_pos, step.text_pos)
        item.key, item.lead_in = self._key(parent, marker, is_term), lead_in
        item.heading = step.caption and plain(self._text[slice(*step.caption)])

    def add_paragraph(self, position: int, following: Place | None) -> None:
        """One with no marker. It goes on with the open item, unless that is the last of its list."""
        text = self._text
        if len(self._open) > 1 and (not is_finished(text, position) or announces(text, position)):
            return
        if len(self._open) == 1 and position > self._root.text_pos and not is_finished(text, position):
            return
        # A list that goes on further down stays open, and so do those that it stands in.
        kept = 1 + (following.depth - following.is_first if following else 0)
        kept += self._is_chinese and kept > 1
        ends_sentence = ending(text, position).endswith(_FULL_STOPS) and not text[position].islower()
        while len(self._open) > kept and (self._open[-1].lead_in or self._is_chinese):
            self._close(len(self._open) - 1, position)
            if not ends_sentence and not self._is_chinese:
                break
        if self._is_chinese and len(self._open) == 1:
            self._add_kuan(position)
        self._words_from = position

    def finish(self, quoted: Sequence[Span]) -> list[Provision]:
        self._close(1, self._root.end_pos)
        for each in self._all:
            if child := self._last_child.get(each.provision_id):
                start, end = strip(self._text, child.end_pos, each.end_pos)
                each.closing = (start, end) if start < end else None
        holders = iter(reversed(self._all))
        holder = next(holders)
        for span in reversed(quoted):
            while holder.start_pos > span[0]:
                holder = next(holders)
            holder.quoted = [span, *holder.quoted]
        return self._all

    def _add_kuan(self, position: int) -> None:
        self._paragraphs += 1
        pinpoint = f"{self._root.pinpoint}第{chinese(self._paragraphs)}款"
        added = self._add("paragraph", f"para_{self._paragraphs}", pinpoint, position, position)
        added.key = f"{self._root.key}/{self._paragraphs}"

    def _add(self, kind: Kind, name: str, pinpoint: str, start: int, text_pos: int) -> Provision:
        parent = self._open[-1]
        added = Provision(
            provision_id=self._ids.unique(f"{parent.provision_id}__{name}"),
            pinpoint=pinpoint,
            kind=kind,
            parent=parent.provision_id,
            clause_id=parent.clause_id,
            start_pos=start,
            end_pos=parent.end_pos,
            text_pos=text_pos,
        )
        self._all.append(added)
        self._open.append(added)
        self._last_child[parent.provision_id], self._words_from = added, text_pos
        return added

    def _close(self, kept: int, position: int) -> None:
        for each in self._open[kept:]:
            each.end_pos = strip(self._text, each.start_pos, position)[1]
            each.text_pos = min(each.text_pos, each.end_pos)
            self._words_from = position
        del self._open[kept:]

    def _lead_in(self, parent: Provision, position: int) -> Span | None:
        start, end = strip(self._text, max(self._words_from, parent.text_pos), position)
        if start >= end:
            return None
        # Words that end in a full stop introduce nothing, unless they point ahead.
        words = self._text[start:end]
        points_ahead = not words.endswith(_FULL_STOPS) or any(
            cue in words for cue in ("follow", "下列", "如下", "以下")
        )
        return (start, end) if points_ahead else None

    def _key(self, parent: Provision, marker: Marker, is_term: bool) -> str:
        if is_term:
            return f"{parent.key}/“{marker.label.lower()}”"
        if "." not in marker.label:
            return f"{parent.key}/{_in_digits(marker.label)}"
        path = marker.label.replace(".", "/")
        return path if path.startswith(f"{self._root.key}/") else f"{self._root.key}/{path}"

    def _pinpoint(self, parent: Provision, marker: Marker, is_term: bool) -> str:
        label, root = marker.label, self._root.pinpoint
        if is_term:
            return f"{parent.pinpoint} “{label}”"
        if "." in label:  # It names the levels above it too.
            word, _, own = root.rpartition(" ")
            is_own = self._root.kind == "clause" and label.startswith(f"{own}.")
            return f"{word} {label}".strip() if is_own else f"{root}({label})"
        level = len(self._open) - 1
        if self._is_chinese and level < len(CHINESE_LEVELS) and (number := value_of(label)) and not label.islower():
            return f"{parent.pinpoint}第{chinese(number)}{CHINESE_LEVELS[level]}"
        return f"{parent.pinpoint}({label})"


def _in_digits(label: str) -> str:
    return label if label.isascii() else str(value_of(label) or label)
