"""Joins the pieces that stand at one height into a line."""

import re
from bisect import bisect
from operator import attrgetter

from msgspec.structs import replace

from streams.reading.layout.printed import Band, Frame, Piece, bounds
from streams.reading.layout.shifts import shift_of, spelt
from streams.text.scripts import is_right_to_left, is_tight

_FRACTION = re.compile(r"\d+/\d+")
_BLANK = re.compile(r" ?(?:[_＿]+|[.…]{4,}) ?| ")
_DESCENT = 0.24


def join(band: Band, frame: Frame) -> Piece:
    """The band as one line."""
    if len(band) == 1:
        return band[0]
    band = _with_shifts(_interleaved(band, frame))
    if is_right_to_left("".join(piece.text for piece in band)) != frame.mirrored:
        band = band[::-1]
    before = band[0]
    text, edges, bold, hang = before.text, before.edges, before.bold, None
    for piece in band[1:]:
        if piece.text == before.text and abs(piece.x0 - before.x0) < 0.15 * piece.size:
            continue  # Printed twice to look bold.
        gap = max(piece.x0 - before.x1, before.x0 - piece.x1) / piece.size
        # Pieces that touch are one word, even if a space was printed between them, unless the direction changes.
        is_spaced = before.spaced and (abs(gap) > 0.05 or is_right_to_left(text[-1]) != is_right_to_left(piece.text[0]))
        is_spaced |= text[-1].isdecimal() and _FRACTION.fullmatch(piece.text) is not None
        is_drop_cap = len(text) == 1 and text.isupper() and text not in "AI" and before.size > 2 * piece.size
        if not is_drop_cap and (is_spaced or gap > (0.4 if is_tight(text[-1]) or is_tight(piece.text[0]) else 0.15)):
            text, edges, bold = text + " ", edges + piece.edges[:4], bold + bytes([bold[-1] & piece.bold[0]])
            hang = piece.x0 if hang is None else hang
        text, edges, bold, before = text + piece.text, edges + piece.edges, bold + piece.bold, piece
    size = max(band, key=attrgetter("width")).size
    first = band[0]
    line = Piece(text, edges, bold, *bounds(band), size, first.order, sideways=first.sideways, hang=hang)
    line.follows_struck = first.follows_struck
    return line


def _interleaved(band: Band, frame: Frame) -> Band:
    """A piece that is printed in a blank of another, as the answer in a form is, cuts that one in two."""
    found, waiting = [band[0]], band[1:]
    while waiting:
        host, piece = found[-1], waiting.pop(0)
        if piece.x0 < host.x1 - piece.size / 2 and not (host.sideways or piece.sideways or frame.mirrored):
            at = bisect(host.centres(frame), piece.x0 + min(piece.width, piece.size) / 2)
            if blank := next((each for each in _BLANK.finditer(host.text) if each.start() <= at <= each.end()), None):
                start, end = blank.span()
                found[-1:] = [host.cut(0, start, frame)] if start else []
                if end < len(host.text):
                    rest = host.cut(end, len(host.text), frame)
                    if rest.text[0] in ".,;:)":  # It closes the answer, however much of the blank is left.
                        rest.x0 = piece.x1
                    waiting = sorted([rest, *waiting], key=attrgetter("x0"))
        found.append(piece)
    return found


def _with_shifts(band: Band) -> Band:
    """A file may hold an exponent or a note's mark apart from the word that it touches."""
    found = [*band]
    for index, piece in enumerate(band):
        for other in (*band[max(0, index - 1) : index], *band[index + 1 : index + 2]):
            gap = max(piece.x0 - other.x1, other.x0 - piece.x1) / other.size
            rise = (other.y1 - piece.y1) / other.size - _DESCENT * (1 - piece.size / other.size)
            is_small = piece.size < 0.85 * other.size and len(piece.text) < 8 and other.y1 - other.y0 < 1.2 * other.size
            if is_small and -0.2 < gap < 0.3 and (shift := shift_of(piece.text, rise, piece.size / other.size)):
                chars = spelt(piece.text, shift)
                kept = [at for at, char in enumerate(chars) for _ in char]
                edges = b"".join(piece.edges[4 * at : 4 * at + 4] for at in kept)
                found[index] = replace(
                    piece, text="".join(chars), edges=edges, bold=bytes(piece.bold[at] for at in kept)
                )
                break
    return found
