"""`read` runs a case twice: on the text as typed, and printed into a PDF."""

import pytest

from benchmarks.accuracy import body_of
from streams.text.body import Body
from tests.support.documents import pdf


@pytest.fixture(params=["typed", "printed"])
def read(request):
    return Body if request.param == "typed" else lambda text: body_of("a.pdf", pdf(text))
