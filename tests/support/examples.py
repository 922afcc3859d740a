"""Runs the examples in the docs."""

import re
from contextlib import chdir
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"


def examples(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (DOCS / page).read_text(), re.M | re.S)


def run_examples(page, folder, which=slice(None), **names):
    """The names that they leave."""
    with chdir(folder):
        for example in examples(page, "python")[which]:
            exec(example, names)
    return names
