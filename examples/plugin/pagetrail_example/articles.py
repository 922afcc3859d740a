"""A format: a JSON object from each article's heading to its text."""

import json
from pathlib import Path

from pagetrail.errors import BadInput
from pagetrail.plugins import Body, Draft, Limits, Options


def read(content: bytes | Path, limits: Limits, options: Options) -> Body:
    try:
        articles = json.loads(content if isinstance(content, bytes) else content.read_bytes())
    except ValueError as error:
        raise BadInput(f"The file is not JSON: {error}") from None
    draft = Draft(limits)
    for heading, text in articles.items():
        draft.lines(heading, level=1)
        draft.lines(text)
    return draft.body()
