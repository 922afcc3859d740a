"""Stretches of text with one look, and how they are written out."""

import re
from collections.abc import Iterable
from itertools import groupby
from typing import Literal, NamedTuple

from streams.reading.notation import fraction, lowered, raised

Shift = Literal["raised", "lowered"]

_NO_WIDTH = re.compile("[\u00ad\u200b\u2060\ufeff]")
"""They would part a word for search, though no reader sees them."""


class Run(NamedTuple):
    text: str
    bold: bool = False
    shift: Shift | None = None
    left_out: str | None = None
    """Why it is no part of the text, as a notice."""
    is_formula: bool = False
    """It must not join a digit before it: 1 and then 1/2."""


def written(runs: Iterable[Run]) -> list[Run]:
    """The runs that count, with what is raised or lowered spelt out."""
    kept = (run for run in runs if run.text and not run.left_out)
    joined = [
        Run(_NO_WIDTH.sub("", "".join(run.text for run in same)), bold, shift, None, is_formula)
        for (bold, shift, is_formula), same in groupby(kept, key=lambda run: (run.bold, run.shift, run.is_formula))
    ]
    done: list[Run] = []
    while len(done) < len(joined):
        run, before = joined[len(done)], done[-1].text if done else ""
        if _is_fraction(parts := joined[len(done) : len(done) + 3]):
            done += [Run("", run.bold), Run("", run.bold), Run(fraction(run.text, parts[2].text, before), run.bold)]
        elif run.shift:
            done.append(Run((raised if run.shift == "raised" else lowered)(run.text), run.bold))
        else:
            gap = run.is_formula and before[-1:].isdigit() and run.text[:1].isdigit()
            done.append(Run(" " * gap + run.text, run.bold))
    return done


def _is_fraction(runs: list[Run]) -> bool:
    return [run.shift for run in runs] == ["raised", None, "lowered"] and runs[1].text in ("/", "⁄")


def flattened(lines: Iterable[Iterable[Run]]) -> list[Run]:
    """As one line."""
    return [run for line in lines for run in (*line, Run(" "))]


def has_text(runs: Iterable[Run]) -> bool:
    return any(run.text.strip() and not run.left_out for run in runs)
