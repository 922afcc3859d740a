"""The docs' examples work, their links lead somewhere, and they name every command, setting, route and tool."""

import inspect
import re
import shlex
from pathlib import Path

import pytest
import typer
import yaml
from pydantic import BaseModel
from typer.testing import CliRunner

import pagetrail
from pagetrail.cli import command_line
from pagetrail.cli.listing import SECTIONS
from pagetrail.mcp import create_server
from pagetrail.web.routes import ROUTERS
from streams.documents.sources import Upload
from streams.flows import Flow
from streams.settings import Settings
from streams.topology import STAGES
from tests.support.commands import Command
from tests.support.documents import SCOPE
from tests.support.examples import DOCS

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
    command = Command(tmp_path)
    steps = [arguments for arguments in commands(blocks(PAGES[0], "sh")[1]) if arguments != ["serve"]]
    assert len(steps) > 3 and all(command(*arguments, cwd=ROOT)[0] for arguments in steps)


def test_the_walk_through_a_body_of_law_works(tmp_path, monkeypatch):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PAGETRAIL_HOME", "data")
    for line in "".join(blocks(DOCS / "study.md", "sh")).splitlines():
        done = CliRunner().invoke(command_line(), next(commands(line)), catch_exceptions=False)
        assert done.exit_code == 0 and done.output, (line, done.output)
        if file := line.partition(" > ")[2]:
            Path(file).write_bytes(done.stdout_bytes)


def test_the_reference_and_the_help_name_every_command():
    known = typer.main.get_command(command_line()).commands
    assert sorted(" ".join(SECTIONS.values()).split()) == sorted(known)
    assert known.keys() <= {*re.findall(r"(?:`|^pagetrail )([a-z-]+)", (DOCS / "commands.md").read_text(), re.M)}


def options_of(command):
    own = {name for each in command.params for name in (*each.opts, *each.secondary_opts)}
    return own.union(*map(options_of, getattr(command, "commands", {}).values()))


def test_an_option_that_the_text_gives_a_command_is_that_commands():
    root, text = typer.main.get_command(command_line()), "\n".join(page.read_text() for page in PAGES)
    written = re.findall(r"`(?:pagetrail )?([a-z-]+) ([^`\n]*--[^`\n]*)`", text)
    given = {(name, each) for name, rest in written if name in root.commands for each in re.findall("--[a-z-]+", rest)}
    assert given and [(name, each) for name, each in given if each not in options_of(root.commands[name])] == []


@pytest.mark.parametrize("kind", ["Library", "Collection", "Document"])
def test_the_methods_that_the_python_page_lists_exist(kind):
    rows = re.search(rf"^\| `{kind}` \|(.*\n(?:\| \|.*\n)*)", (DOCS / "python.md").read_text(), re.M)[1]
    methods = {name for name, each in inspect.getmembers(getattr(pagetrail, kind), callable) if name[0] != "_"}
    assert {*re.findall(r"`(\w+)`", rows)} - {"status"} <= methods


async def test_the_api_page_lists_every_tool(library):
    table = (DOCS / "api.md").read_text().partition("| To | Tool |")[2].partition("\n\n")[0]
    tools = await create_server(library, "default").list_tools()
    assert {*re.findall(r"^\|[^|]*\| `(\w+)`", table, re.M)} == {tool.name for tool in tools}


def test_every_route_is_documented():
    text = "\n".join(page.read_text() for page in PAGES)
    paths = {route.path for router in ROUTERS for route in router.routes}
    endings = {path: re.sub(r"/\{[^/]*$", "", path).rpartition("/")[2] for path in paths}
    assert paths and [path for path, ending in endings.items() if not re.search(rf"/{ending}[`/?]", text)] == []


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


def stated_defaults():
    """Each setting whose table gives it a plain number, size or boolean. A table's head may name its section."""
    for table in re.findall(r"^\|.*\| Default \|.*\n(?:\|.*\n)+", "\n".join(each.read_text() for each in PAGES), re.M):
        section = re.findall(r"^\|[^|`]*`(\w+)\.?`", table)
        rows = re.findall(r"^\| `([\w.]+)` \| `?([\d,.]+|true|false)`?( million| [MG]iB)? \|", table, re.M)
        for key, value, unit in rows:
            scale = {" million": 10**6, " MiB": 2**20, " GiB": 2**30}.get(unit, 1)
            yield [*section, *key.split(".")], yaml.safe_load(value.replace(",", "")) * scale


def test_the_stated_defaults_are_the_real_ones():
    stated = [
        (*path, value) for path, value in stated_defaults() if len(path) == 2 and path[0] in Settings.model_fields
    ]
    real = [(section, key, getattr(Settings.model_fields[section].default, key)) for section, key, _ in stated]
    assert len(stated) > 40 and stated == real


async def test_the_example_stage_runs(pipeline, monkeypatch):
    exec(blocks(ROOT / "docs" / "extending.md", "python")[-1], example := {})
    monkeypatch.setattr("streams.topology.STAGES", stages := [*STAGES, example["WORD_COUNTER"]])
    async with pipeline.runner.working(stages):
        await pipeline.ingest(SCOPE, Upload("note.txt", b"Three words here"), Flow(name="counting"), "note")
        status = await pipeline.wait(SCOPE, "note")
    assert await pipeline.services.stores.objects.get(f"runs/{status.run_id}/words/0") == b"3"
