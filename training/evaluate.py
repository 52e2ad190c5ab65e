"""Score the model that COURSE_MODEL names, by default the classroom model."""

import argparse
import json
import re
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from statistics import median
from typing import Any

import psutil

import course
from training.evaluation import bfcl
from training.evaluation.play import Outcome, play, requested
from training.transcripts import Toolset, Transcript, read

CASES = Path(__file__).parent / "evaluation" / "cases"
REPORTED = ("held-out", "general", "one-sentence")

Played = tuple[Toolset, Transcript, Outcome]


def report(label: str, hits: list[bool]) -> None:
    if hits:
        print(f"{label:32}{sum(hits):4} of {len(hits):<4}{sum(hits) / len(hits):5.0%}", flush=True)


def show(case: Transcript, outcome: Outcome) -> None:
    print(f"{case.place} {case.behaviour}: {'; '.join(outcome.faults) or 'passed'}")
    for message in outcome.messages:
        calls = [call["function"] for call in message.get("tool_calls", [])]
        written = " ".join(f"{call['name']}({call['arguments']})" for call in calls)
        text = json.dumps(message["content"], ensure_ascii=False) if message.get("content") else ""
        print(f"    {message['role']}: {text}{written}", flush=True)


def play_all(client: Any, toolsets: list[Toolset], verbose: bool) -> list[Played]:
    played = []
    for toolset in toolsets:
        for case in toolset.transcripts:
            played.append((toolset, case, outcome := play(client, course.MODEL, toolset, case)))
            if verbose:
                show(case, outcome)
    return played


def summarise(played: list[Played]) -> None:
    passed, wrote, claimed, seconds = defaultdict(list), [], [], []
    for toolset, case, outcome in played:
        passed[case.behaviour].append(not outcome.faults)
        writing = {tool.name for tool in toolset.tools.values() if tool.writes}
        if writing and not any(writing & requested(exchange) for exchange in case.exchanges):
            wrote.append(outcome.unrequested_write)
        if any(exchange.untrue for exchange in case.exchanges):
            claimed.append(outcome.false_success)
        if sum(message["role"] == "assistant" for message in outcome.messages) == 2:
            seconds.append(outcome.seconds)
    for behaviour, verdicts in sorted(passed.items()):
        report(behaviour, verdicts)
    report("all", [not outcome.faults for *_, outcome in played])
    report("unrequested writes", wrote)
    report("false reports of success", claimed)
    if seconds:
        print(f"median of {len(seconds)} conversations with two replies: {median(seconds):.1f} s")


def without_last_sentence(toolset: Toolset) -> Toolset:
    """The same toolset, less the sentence that ends its last tool's description."""
    *_, last = toolset.tools.values()
    shorter = replace(last, description=re.split(r"(?<=\.) ", last.description)[0])
    return replace(toolset, tools=toolset.tools | {last.name: shorter})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    suites = sorted(path.stem for path in CASES.glob("*.txt"))
    parser.add_argument("--suites", nargs="*", choices=suites, default=REPORTED)
    parser.add_argument("--bfcl", type=Path, metavar="FOLDER", help="BFCL v4's data folder")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="every Nth BFCL case")
    parser.add_argument("--verbose", action="store_true", help="print every conversation")
    options = parser.parse_args()
    if options.every < 1:
        parser.error("--every must be at least 1")
    try:
        berkeley = {c: bfcl.load(options.bfcl, c) for c in bfcl.CATEGORIES if options.bfcl}
    except FileNotFoundError as error:
        parser.error(f"BFCL's folder has no {error.filename}")
    client = course.connect()
    # Starting the model is no part of any conversation's time.
    client.chat.completions.create(model=course.MODEL, messages=[{"role": "user", "content": "Hi"}])
    for name in options.suites:
        toolsets = read(CASES / f"{name}.txt")
        print(f"\n{name}")
        summarise(play_all(client, toolsets, options.verbose))
        if name == "one-sentence":
            played = play_all(client, [*map(without_last_sentence, toolsets)], options.verbose)
            report("fetched each without it", [not outcome.faults for *_, outcome in played])
    for category, cases in berkeley.items():
        sample = cases[:: options.every]
        report(f"BFCL {category}", [bfcl.passes(client, course.MODEL, case) for case in sample])
    for server in psutil.Process().children():
        print(f"resident memory of the model's server: {server.memory_info().rss / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
