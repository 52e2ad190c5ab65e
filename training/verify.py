"""Check written conversations: `python -m training.verify FILE...`."""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from jsonschema import Draft202012Validator

from training.transcripts import PICK, BadTranscript, Call, Json, Toolset, Transcript, read

FIGURE = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?")
IDENTIFIER = re.compile(r"[A-Za-z]+[-_]?\d[\w.-]*")


def figures(text: str) -> set[float]:
    return {float(figure.replace(",", "")) for figure in FIGURE.findall(text)}


def faults(toolset: Toolset) -> Iterator[str]:
    for transcript in toolset.transcripts:
        yield from (f"{transcript.place}: {fault}" for fault in _faults(transcript, toolset))


def _faults(transcript: Transcript, toolset: Toolset) -> Iterator[str]:
    if not transcript.exchanges:
        yield "the user says nothing"
    if transcript.behaviour == PICK:
        if (name := transcript.exchanges[0].calls[0].name) not in toolset.tools:
            yield f"there is no tool {name}"
        return
    seen = f"{transcript.system} {list(toolset.tools.values())}"
    for exchange in transcript.exchanges:
        seen += f" {exchange.user}"
        for step in exchange.steps:
            for call in step:
                yield from _call_faults(call, toolset, seen)
            seen += "".join(f" {call.arguments} {call.result}" for call in step)
        unanswered = [call for call in exchange.calls if call.result is None]
        if exchange.reply is None:
            if exchange is not transcript.exchanges[-1] or exchange.steps[-1:] != [unanswered]:
                yield "a reply is missing"
            continue
        if unanswered:
            yield f"{unanswered[0].name} has no result"
        invented = figures(exchange.reply) - figures(seen) - figures(seen.replace(",", " "))
        if invented and exchange.steps and not exchange.worked:
            yield f"the reply's figures {sorted(invented)} stand nowhere above it"
        if transcript.schema:
            try:
                yield from _misfits(json.loads(exchange.reply), transcript.schema, "the reply")
            except json.JSONDecodeError:
                yield "the reply must be JSON"
        seen += f" {exchange.reply}"


def _call_faults(call: Call, toolset: Toolset, seen: str) -> Iterator[str]:
    if call.slip:
        return
    if call.name not in toolset.tools:
        yield f"there is no tool {call.name}"
        return
    yield from _misfits(call.arguments, toolset.tools[call.name].parameters, call.name)
    for value in map(str, call.arguments.values()):
        if IDENTIFIER.fullmatch(value) and value.lower() not in seen.lower():
            yield f"{call.name} is given {value}, which stands nowhere above it"


def _misfits(value: object, schema: Json, subject: str) -> Iterator[str]:
    for error in Draft202012Validator(schema).iter_errors(value):
        yield f"{subject} does not fit its schema: {error.message}"


def main(paths: list[str]) -> int:
    try:
        toolsets = [toolset for path in paths for toolset in read(Path(path))]
    except BadTranscript as error:
        print(error)
        return 1
    found = [fault for toolset in toolsets for fault in faults(toolset)]
    conversations = sum(len(toolset.transcripts) for toolset in toolsets)
    print(*found, f"{conversations} conversations over {len(toolsets)} toolsets", sep="\n")
    return bool(found)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
