"""`pagetrail --help`: the commands by what they are for."""

from typing import Any

from typer.core import TyperGroup

SECTIONS = {
    "Add and remove": "ingest status set process retry delete collections flows",
    "Find and read": "search ask cite provisions references terms text pages chunks get",
    "Compare versions": "versions diff history impact suggestions accept changes",
    "Keep the register": "duties review add-duty import-reviews",
    "Facts, rows and exports": "facts entity entities rows rejected sparql export",
    "Serve": "serve mcp keys worker",
    "Operate": "doctor upgrade verify backup restore dead-letters sweep",
}


class BySection(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for title, names in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(name, self.commands[name].get_short_help_str(200)) for name in names.split()])
