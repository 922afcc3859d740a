"""Commands that serve the library to browsers, programs and agents, and the keys that guard it."""

from typing import TYPE_CHECKING, Annotated

import typer

from pagetrail.cli.app import app, chosen, run
from pagetrail.cli.options import Collection, Json, User
from pagetrail.cli.output import emit, say

if TYPE_CHECKING:
    from pagetrail import AsyncLibrary
    from pagetrail.results import Key

keys = typer.Typer(no_args_is_help=True, help="Make, list and revoke the keys of the HTTP API.")
app.add_typer(keys, name="keys")


@app.command()
def serve(
    port: Annotated[int | None, typer.Option(min=0, max=65535, help="0 takes any free port. [default: 8080]")] = None,
    host: Annotated[str | None, typer.Option(help="Any but loopback needs a key. [default: 127.0.0.1]")] = None,
) -> None:
    """Serve the web UI and the HTTP API. Embedded, this also processes documents."""

    async def action(library: "AsyncLibrary") -> None:
        import asyncio
        import signal

        from pagetrail.web import server

        settings, stop = library.settings.server, asyncio.Event()
        with await server.listen(library, host or settings.host, settings.port if port is None else port) as listener:
            library.configure_logs()
            for number in (signal.SIGTERM, signal.SIGINT):
                asyncio.get_running_loop().add_signal_handler(number, stop.set)
            await server.serve(library, listener, stop)

    run(action)


@app.command()
def mcp(collection: Collection = None, user: User = "default") -> None:
    """Serve read-only tools to an MCP client, on standard input and output."""
    from pagetrail.mcp import create_server

    run(lambda library: create_server(library, chosen(collection)).run_stdio_async(), user)


def _show(key: "Key", as_json: bool) -> None:
    from datetime import datetime

    if as_json:
        return emit([key])
    role = "revoked" if key.revoked_at else "admin" if key.admin else "user"
    return say(
        f"{key.id}  {role:<7}  {datetime.fromtimestamp(key.created_at / 1e6):%F}  {key.user}  {key.label}".rstrip()
    )


@keys.command()
def add(
    user: Annotated[str, typer.Argument(metavar="USER", help="Whose data the key reaches.")],
    admin: Annotated[bool, typer.Option("--admin", help="It also sees the monitor and all dead letters.")] = False,
    label: Annotated[str, typer.Option(help="A note on what it is for.")] = "",
    as_json: Json = False,
) -> None:
    """Make a key and print it, this once. From the first key on, the API answers only to keys."""

    secret = run(lambda library: library.add_key(user, admin, label))
    emit([{"key": secret, "user": user, "admin": admin}]) if as_json else say(secret)
    say("Keep this key: only its hash is stored. Send it as `Authorization: Bearer KEY`.", "dim", stderr=True)


@keys.command("list")
def list_keys(as_json: Json = False) -> None:
    """List the keys by id, without their secrets."""

    found = run(lambda library: library.keys())
    for key in found:
        _show(key, as_json)
    if not found:
        say("There are no keys, so `serve` is open to this machine and closed to all others.", stderr=True)


@keys.command()
def revoke(key: Annotated[str, typer.Argument(metavar="ID_OR_KEY")], as_json: Json = False) -> None:
    """Revoke a key. Running servers refuse it from the next request on."""

    _show(run(lambda library: library.revoke_key(key)), as_json)
