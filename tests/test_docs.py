"""The docs' examples work, their links lead somewhere, and they name every setting."""

import re
import shlex
from pathlib import Path

import pytest
import typer
import yaml
from pydantic import BaseModel

from pagetrail.cli import command_line
from streams.documents.sources import Upload
from streams.flows import Flow
from streams.settings import Settings
from streams.topology import STAGES
from tests.support.commands import Command
from tests.support.documents import SCOPE

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S)


def commands(block):
    """The arguments of each `pagetrail` line, up to any pipe or redirection."""
    for line in re.findall(r"^pagetrail (.*)", block.replace("\\\n", " "), re.M):
        yield shlex.split(re.split(r" (?:[|<>&]|2>)", line)[0], comments=True)


@every_page
def test_every_command_exists_with_its_options(page):
    for arguments in (each for block in blocks(page, "sh") for each in commands(block)):
        command = typer.main.get_command(command_line())
        while arguments and arguments[0] in getattr(command, "commands", ()):
            command, arguments = command.commands[arguments[0]], arguments[1:]
        assert not (hasattr(command, "commands") and arguments and arguments[0][0] != "-"), arguments
        command.make_context(command.name, arguments)


def test_the_first_steps_work(tmp_path):
    pagetrail = Command(tmp_path)
    steps = [arguments for arguments in commands(blocks(PAGES[0], "sh")[1]) if arguments != ["serve"]]
    assert len(steps) > 3 and all(pagetrail(*arguments, cwd=ROOT)[0] for arguments in steps)


@every_page
def test_settings_in_examples_are_accepted(page):
    for example in map(yaml.safe_load, blocks(page, "yaml")):
        if example.keys() & Settings.model_fields.keys():
            sections = [each for each in example.values() if isinstance(each, dict)]
            for section, key in [(each, key) for each in sections for key in each if key.endswith("_file")]:
                section[key] = __file__
            Settings(**example)


@every_page
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_every_setting_is_documented():
    lines = [line for page in PAGES for line in page.read_text().splitlines()]
    missing = []
    for section, field in Settings.model_fields.items():
        for key in type(field.default).model_fields if isinstance(field.default, BaseModel) else [section]:
            if not any(re.search(rf"`({section})?\.?{key}`", line) for line in lines):
                missing.append(f"{section}.{key}")
    assert missing == []


async def test_the_example_stage_runs(pipeline, monkeypatch):
    exec(blocks(ROOT / "docs" / "extending.md", "python")[-1], example := {})
    monkeypatch.setattr("streams.topology.STAGES", stages := [*STAGES, example["WORD_COUNTER"]])
    async with pipeline.runner.working(stages):
        await pipeline.ingest(SCOPE, Upload("note.txt", b"Three words here"), Flow(name="counting"), "note")
        status = await pipeline.wait(SCOPE, "note")
    assert await pipeline.services.stores.objects.get(f"runs/{status.run_id}/words/0") == b"3"
