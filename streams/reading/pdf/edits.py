"""How the text that a reader sees on a page differs from the characters that its file holds."""

from collections.abc import Sequence

import numpy as np

from streams.reading import notices
from streams.reading.layout.edges import ZONE
from streams.reading.layout.printed import Piece
from streams.reading.pdf import strokes
from streams.reading.pdf.characters import Characters, Raw
from streams.reading.pdf.ticks import TickField, has_lone_field, tick_boxes
from streams.reading.pdf.visibility import Pictures, unseen

BLACK_BAR = "█"
BLACKED_OUT = f"Blacked-out text was left out, and stands as {BLACK_BAR}."
NOT_SHOWN = "The text is in the file, but the page shows none of it."
MANY_STROKES = "Among so many drawn lines, strikes and fraction bars were not looked for."
LONE_TICK = "A tick box with no words beside it was not read."
RIM = 0.06
"""The share of the page's width, at each side, in which no text of the body stands."""


class Edits:
    def __init__(self, chars: Characters, fields: Sequence[TickField], pictures: Pictures) -> None:
        self._chars = chars
        self._changes: dict[int, str] = {}
        self.struck: set[int] = set()
        self.added: list[Piece] = []
        self.notices: list[str] = []
        if not chars.text:
            return
        if len(level := strokes.level_strokes(chars)) > strokes.MOST_STROKES:
            level = []
            self.notices.append(MANY_STROKES)
        self.notices += [LONE_TICK] * has_lone_field(chars, fields)
        for own, piece in (*strokes.fractions(chars, level), *tick_boxes(chars, fields)):
            self._blank(own)
            self.added.append(piece)
        hidden, blacked_out, is_bare_layer = unseen(chars, pictures)
        self.notices += [NOT_SHOWN] * is_bare_layer
        self._hide(hidden)
        self._black_out(blacked_out)
        for own in strokes.struck(chars, level):
            if self._changes.keys().isdisjoint(own.tolist()):
                self.struck.update(own.tolist())
        self._strike()

    def of(self, line: Raw) -> dict[int, str]:
        """What to put in place of the character at each index of the line's text."""
        start, changes = line["start"], self._changes
        return {at: changes[start + at] for at in range(len(line["text"])) if start + at in changes} if changes else {}

    def _blank(self, own: np.ndarray) -> None:
        """The reader sees a gap, in which other text may stand."""
        self._changes.update(dict.fromkeys(own.tolist(), " "))

    def _hide(self, own: np.ndarray) -> None:
        chars = self._chars
        self._blank(own)
        if any(chars.text[index].isalnum() for index in own[~_in_margins(chars, own)]):
            self.notices.append(notices.HIDDEN)

    def _black_out(self, own: np.ndarray) -> None:
        """One bar stands for a run of words, so that the rest does not read as a whole sentence."""
        chars, last = self._chars, None
        for index in own.tolist():
            self._changes[index] = BLACK_BAR
            is_next = last is not None and not chars.text[last + 1 : index].strip()
            if (
                last is not None
                and is_next
                and abs(chars.middles[index] - chars.middles[last]) < chars.sizes[index] / 2
            ):
                self._changes.update(dict.fromkeys(range(last + 1, index + 1), ""))
            last = index
        if last is not None:
            self.notices.append(BLACKED_OUT)

    def _strike(self) -> None:
        """Struck words go with one of the spaces beside them."""
        text, struck = self._chars.text, self.struck
        if not struck:
            return
        self.notices.append(notices.STRUCK)
        self._changes.update(dict.fromkeys(struck, ""))
        for start in sorted(index for index in struck if index - 1 not in struck):
            end = start
            while end in struck:
                end += 1
            before, after = text[start - 1 : start], text[end : end + 1]
            if before == " " and after in " ,.;:)":
                self._changes[start - 1] = ""
            elif before.strip() and after.isalnum() and " " in (text[start], text[end - 1]):
                self._changes[start] = " "


def _in_margins(chars: Characters, hidden: np.ndarray) -> np.ndarray:
    """A printer's note or a header that was covered over is not worth a warning."""
    if not len(hidden):
        return np.zeros(0, bool)
    shown, height = np.delete(chars.middles, [*hidden, *np.flatnonzero(~chars.inked)]), chars.frame.height
    top, bottom = shown.min(initial=ZONE * height) - 3, shown.max(initial=(1 - ZONE) * height) + 3
    across, down = chars.centres[hidden] / chars.frame.width, chars.middles[hidden]
    return np.asarray((down < top) | (down > bottom) | (abs(across - 0.5) > 0.5 - RIM) | (down > (1 - RIM) * height))
