"""Prints a release's public surface, one name a line. Takes the package that holds its `cli`, `web` and `mcp`."""

import asyncio
import inspect
import os
import subprocess
import sys
from importlib import import_module

import httpx
import typer
from mcp import Client, StdioServerParameters
from pydantic import BaseModel

from streams import client
from streams.flows import Flow
from streams.settings import Settings
from streams.topology import STAGES, TOPICS


def commands(command, path="command"):
    yield path
    for number, parameter in enumerate(command.params):
        names = parameter.opts if parameter.param_type_name == "option" else [f"argument {number}"]
        yield from (f"{path} {name}" for name in names)
    for name, each in getattr(command, "commands", {}).items():
        yield from commands(each, f"{path} {name}")


def fields(schema, known, path, above=()):
    """By their place in the JSON, since a record's own name is no part of it."""
    if reference := schema.get("$ref"):
        if reference not in above:
            yield from fields(known[reference.rpartition("/")[2]], known, path, (*above, reference))
        return
    for name, each in schema.get("properties", {}).items():
        yield f"{path}.{name}"
        yield from fields(each, known, f"{path}.{name}", above)
    for each in (*schema.get("anyOf", ()), *schema.get("allOf", ()), schema.get("items")):
        if isinstance(each, dict):
            yield from fields(each, known, path, above)


def routes(package):
    command = [sys.executable, "-P", "-m", package, "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = next(line for line in server.stderr if " at http://" in line).rpartition(" at ")[2].split('"')[0]
            description = httpx.get(f"{url}/openapi.json", trust_env=False, timeout=120).json()
        finally:
            server.terminate()
    known = description["components"]["schemas"]
    for path, methods in description["paths"].items():
        for method, operation in methods.items():
            yield (route := f"route {method} {path}")
            yield from (f"{route} ?{each['name']}" for each in operation.get("parameters", ()))
            for part, body in {"body": operation.get("requestBody", {}), **operation["responses"]}.items():
                for content in body.get("content", {}).values():
                    yield from fields(content.get("schema", {}), known, f"{route} {part}")


async def tools(package):
    server = StdioServerParameters(command=sys.executable, args=["-P", "-m", package, "mcp"], env={**os.environ})
    async with Client(server) as agent:
        return [
            line
            for tool in (await agent.list_tools()).tools
            for part, schema in (("takes", tool.input_schema), ("gives", tool.output_schema or {}))
            for line in fields(schema, schema.get("$defs", {}), f"tool {tool.name} {part}")
        ]


def keys(model, path):
    for name, field in model.model_fields.items():
        yield f"{path}.{name}"
        for kind in (field.annotation, *getattr(field.annotation, "__args__", ())):
            if inspect.isclass(kind) and issubclass(kind, BaseModel):
                yield from keys(kind, f"{path}.{name}")


def surface(package):
    yield from commands(typer.main.get_command(import_module(f"{package}.cli").command_line()))
    yield from routes(package)
    yield from asyncio.run(tools(package))
    yield from (*keys(Settings, "setting"), *keys(Flow, "flow"))
    yield from (*[f"topic {name}" for name in TOPICS.values()], *[f"stage {stage.name}" for stage in STAGES])
    for function in (client.connect, client.Client.submit):
        for number, each in enumerate(inspect.signature(function).parameters.values()):
            yield f"client {function.__name__} {each.name} {'by name' if each.kind == each.KEYWORD_ONLY else number}"


if __name__ == "__main__":
    print("\n".join(sorted({*surface(sys.argv[1])})))
