"""A program written against a release keeps working."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.released.releases import COMMITS, fixtures
from tests.support.commands import Command


@pytest.fixture(scope="module")
def surface(tmp_path_factory):
    command = [sys.executable, "-P", Path(__file__).with_name("surface.py"), Command.program[-1]]
    environment = Command(tmp_path_factory.mktemp("home")).environment
    return {*subprocess.run(command, env=environment, capture_output=True, check=True).stdout.decode().splitlines()}


@pytest.mark.parametrize("version", COMMITS)
def test_every_released_command_flag_route_field_tool_and_setting_is_still_there(surface, version):
    assert [line for line in (fixtures(version) / "surface.txt").read_text().splitlines() if line not in surface] == []
