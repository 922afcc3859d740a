"""The docs' example runs from a wheel that is installed outside the checkout."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from scripts.servers import CHECKOUT
from tests.support.serving import SAMPLES
from tests.support.workers import Site

UV = Path(sys.executable).with_name("uv")
(EXAMPLE,) = re.findall(r"^```python\n(.*?)^```", (CHECKOUT / "docs" / "python.md").read_text(), re.M | re.S)


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    """It has the wheel, and this environment's libraries without its editable install."""
    folder = tmp_path_factory.mktemp("wheel")
    shutil.copytree(CHECKOUT, folder / "source", symlinks=True, ignore=shutil.ignore_patterns(".*", "build"))
    python = folder / "venv" / "bin" / "python"
    for command in (
        ["build", "--wheel", "--python", sys.executable, "--out-dir", folder, folder / "source"],
        ["venv", "--python", sys.executable, folder / "venv"],
        ["pip", "install", "--no-deps", "--no-index", "--find-links", folder, "--python", python, "pagetrail"],
    ):
        subprocess.run([UV, "--quiet", *command], check=True)
    shutil.rmtree(folder / "source")
    (packages,) = (folder / "venv").glob("lib/*/site-packages")
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    return python


def assert_runs(python, folder, example):
    shutil.copytree(SAMPLES, folder / "samples")
    (folder / "example.py").write_text(f"{example}print(pagetrail.__file__)\n")
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run([python, "example.py"], cwd=folder, env=environment, capture_output=True, text=True)

    assert done.returncode == 0, done.stderr
    assert re.match(r"community_records_zh\S* done 第[四五]条 .*保存期限.* \[1(, 2)?\]\n", done.stdout, re.S), (
        done.stdout
    )
    assert done.stdout.splitlines()[-1].startswith(str(python.parents[1]))


def test_embedded(python, tmp_path):
    assert_runs(python, tmp_path, EXAMPLE)


@pytest.mark.servers
def test_on_kafka(python, cluster, tmp_path):
    with Site(cluster.ports, tmp_path) as site:
        site.worker()
        assert_runs(python, tmp_path, EXAMPLE.replace('"data"', repr(site.file.name)))
