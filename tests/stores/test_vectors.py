"""Every back end keeps the contract."""

import pytest

from pagetrail.testing.vectors import *  # noqa: F403


@pytest.fixture
def vectors(open_stores, vector_settings):
    return open_stores(vector_settings).vectors
