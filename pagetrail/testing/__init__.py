"""Test suites for plug-ins. They need pytest and pytest-asyncio."""

import pytest

pytest.register_assert_rewrite("pagetrail.testing.vectors")
