"""Scores the corpus's misread cases: each file's text, clauses and warnings, without storing or embedding anything.

python -m benchmarks.misread [CORPUS]
"""

import json
import sys
from pathlib import Path

from benchmarks import accuracy, measure
from streams.errors import BadInput
from streams.flows import Chunker
from streams.reading import attachments
from streams.reading.options import Options
from streams.settings import Limits
from streams.structure.analysis import analyse


def cases(corpus: Path) -> dict[Path, dict]:
    listed = json.loads((corpus / "misread" / "expected.json").read_text(encoding="utf-8"))
    return {corpus / "misread" / name: expected for name, expected in listed.items()}


def faults(path: Path, expected: dict) -> list[str]:
    try:
        body = attachments.read(path.name, path.read_bytes(), Limits(), Options())
    except BadInput as error:
        return [] if expected["state"] == "failed" else [f"refused: {error}"]
    text = " ".join(body.text.split())
    found = [f"lacks {words!r}" for words in expected.get("text_has", ()) if words not in text]
    found += [f"has {words!r}" for words in expected.get("text_lacks", ()) if words in text]
    ids = accuracy.clause_ids(accuracy.passages_of(body, Chunker()))
    if ids != expected.get("clause_ids", ids):
        found.append(f"has the clauses {ids}")
    warnings = analyse(body, Chunker()).warnings
    if bool(warnings) != expected.get("warns", bool(warnings)):
        found.append(f"has the warnings {warnings}")
    return found


def main(corpus: Path) -> None:
    results = {path.name: faults(path, expected) for path, expected in cases(corpus).items()}
    for name, found in results.items():
        if found:
            print(f"{name} {'; '.join(found)}")
    print(f"{sum(not found for found in results.values())} of {len(results)} cases are read right.")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else measure.corpus())
