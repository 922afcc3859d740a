"""Definitions and relationships from a model that may first read around the chunk, for a bounded number of steps."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, Protocol

from streams.extraction import answers, terms
from streams.extraction.answers import Parsed
from streams.extraction.asking import Question, as_json, reminded
from streams.extraction.modes import GROUND_RULES, statements
from streams.extraction.task import Task
from streams.flows.modes import AgentMode
from streams.models.chat import TEXT, Message, NoTools, Reply, Tool, object_of, one_of
from streams.records import SOURCE_GRAPH, Chunk, Term, Triple

if TYPE_CHECKING:
    from streams.models.llm import LanguageModel

INSTRUCTIONS = "\n".join(
    (
        *statements.INSTRUCTIONS.values(),
        "If the text refers to a clause, or leaves unclear who or what is meant, use a tool first.",
        GROUND_RULES,
    )
)

TOOLS = (
    Tool(
        "read_neighbour",
        "Reads the passage before or after the text.",
        object_of({"direction": one_of(("previous", "next"))}),
    ),
    Tool("read_clause", "Reads a clause of the document, such as Article 5 or 第十二条.", object_of({"clause": TEXT})),
    Tool("look_up_entity", "Gives what is known about a name or a defined term.", object_of({"name": TEXT})),
)
_NAMES = [tool.name for tool in TOOLS]
_FINISH = "finish"

_OWN_WORDS = "Quote only the text that you were first given, never the result of a tool."
_NATIVE = "Call tools as long as you need them, and then give the answer."
_STRUCTURED = "\n".join(
    (
        'Begin the JSON with "tool" and "argument". To use a tool, name it and leave the lists empty. '
        f'To answer, give "{_FINISH}" as the tool. The tools:',
        *[f"{tool.name}({', '.join(tool.parameters['properties'])}): {tool.description}" for tool in TOOLS],
        'A direction is "previous" or "next".',
    )
)
_LAST = "No more tools can be used. Give the answer for the text now."


class Reading(NamedTuple):
    text: str
    sources: Sequence[Term] = ()
    """The chunks or the entity that it came from."""


class Tools(Protocol):
    """Each answers in words, also when there is nothing to find."""

    async def neighbour(self, direction: str) -> Reading: ...

    async def clause(self, written: str) -> Reading: ...

    async def entity(self, name: str) -> Reading: ...


class _Call(NamedTuple):
    tool: str
    argument: str


_Steps = dict[_Call, Reading]


async def extract(task: Task) -> None:
    mode, extraction = task.mode(AgentMode), task.extraction
    question = statements.question(mode.prompt or INSTRUCTIONS, statements.KEYS, _OWN_WORDS)
    steps: _Steps = {}
    last = False
    while True:
        # The key leaves out how the server takes tools, which a process learns only by calling it.
        about = (question.prompt, extraction.text, [(*call, reading.text) for call, reading in steps.items()], last)
        ask = partial(_ask_to_finish if last else _ask, question, extraction.text, steps)
        turn = await task.asker.ask(about, ask, partial(_read, question, last))
        if isinstance(turn, Parsed):
            break
        new = [call for call in dict.fromkeys(turn) if call not in steps][: mode.max_steps - len(steps)]
        for call in new:
            steps[call] = await _run(task.tools, call)
        last = not new or len(steps) == mode.max_steps  # A model that repeats a call is going in circles.
    extraction.readings += [reading.text for reading in steps.values()]
    extraction.sift("agent", turn, partial(statements.accept, extraction, statements.KEYS))
    extraction.lineage += _lineage(extraction.chunk, steps)


async def _run(tools: Tools, call: _Call) -> Reading:
    by_name = dict(zip(_NAMES, (tools.neighbour, tools.clause, tools.entity), strict=True))
    if call.tool not in by_name:
        return Reading(f"There is no such tool. The tools are: {', '.join(_NAMES)}.")
    return await by_name[call.tool](call.argument)


async def _ask(question: Question, text: str, steps: _Steps, llm: "LanguageModel", reminder: str) -> Reply:
    opening = reminded(question.messages(text), reminder)
    if not reminder:  # A server may ignore tools without a word. A schema then gets more out of a second try.
        with suppress(NoTools):
            return await llm.chat([*reminded(opening, _NATIVE), *_as_tool_calls(steps)], tools=TOOLS)
    choice = {"tool": one_of([*_NAMES, _FINISH]), "argument": TEXT}
    schema = object_of(choice | question.schema["properties"])
    return await llm.chat([*reminded(opening, _STRUCTURED), *_as_dialogue(steps)], schema)


async def _ask_to_finish(question: Question, text: str, steps: _Steps, llm: "LanguageModel", reminder: str) -> Reply:
    messages = [*question.messages(text), *_as_dialogue(steps)]
    messages[-1]["content"] += f"\n\n{_LAST}"
    return await llm.chat(reminded(messages, reminder), question.schema)


def _as_tool_calls(steps: _Steps) -> list[Message]:
    parameters = {tool.name: next(iter(tool.parameters["properties"])) for tool in TOOLS}
    messages: list[Message] = []
    for number, (call, reading) in enumerate(steps.items()):
        call_id = f"call{number:05}"  # Mistral's templates want nine letters or digits.
        function = {"name": call.tool, "arguments": as_json({parameters.get(call.tool, "argument"): call.argument})}
        messages += [
            {
                "role": "assistant",
                "content": "",
                "tool_calls": [{"id": call_id, "type": "function", "function": function}],
            },
            {"role": "tool", "tool_call_id": call_id, "content": reading.text},
        ]
    return messages


def _as_dialogue(steps: _Steps) -> list[Message]:
    return [
        {"role": role, "content": content}
        for call, reading in steps.items()
        for role, content in (("assistant", as_json(call._asdict())), ("user", f"Result of the tool:\n{reading.text}"))
    ]


def _read(question: Question, last: bool, reply: Reply) -> Parsed | list[_Call] | None:
    """The final records, or the calls that the model wants first."""
    calls = [_call(each.name, _only_value(each.arguments)) for each in reply.tool_calls] or [
        _call(item["tool"], item.get("argument"))
        for item in answers.objects(reply.text).items
        if answers.words(item.get("tool")) not in ("", _FINISH)
    ]
    if not calls:
        return question.read(reply)
    if not last:
        return calls
    parsed = question.read(reply)
    return parsed if parsed and parsed.items else None


def _only_value(arguments: str) -> object:
    return next((value for item in answers.objects(arguments).items for value in item.values()), "")


def _call(tool: object, argument: object) -> _Call:
    return _Call(answers.words(tool)[:64], answers.words(argument)[:200])


def _lineage(chunk: Chunk, steps: _Steps) -> list[Triple]:
    """Each step is a PROV activity that used what it read, and followed the one before it."""
    node = terms.child(chunk.metadata, chunk.passage.chunk_id)
    links: list[tuple[Term, Term, Term]] = []
    before = None
    for number, (call, reading) in enumerate(steps.items(), 1):
        label = f"step {number}: {call.tool}({call.argument})"
        step = terms.iri(f"{node.value}:step:{number}", label)
        links += [(node, _STEP, step), (step, terms.TYPE, _ACTIVITY), (step, terms.LABEL, terms.literal(label))]
        links += [(step, _USED, source) for source in reading.sources]
        links += [(step, _AFTER, before)] if before else []
        before = step
    return [Triple(*link, SOURCE_GRAPH) for link in links]


_STEP = terms.urn("vocabulary", "agent-step", label="agent step")
_ACTIVITY = terms.iri(f"{terms.PROV}Activity", "Activity")
_USED = terms.iri(f"{terms.PROV}used", "read")
_AFTER = terms.iri(f"{terms.PROV}wasInformedBy", "came after")
