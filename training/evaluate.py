"""Score the model that COURSE_MODEL names, by default the classroom model."""

import argparse
import json
from pathlib import Path
from statistics import median
from typing import Any

import psutil

import course
from training.evaluation import bfcl
from training.evaluation.conversations import Outcome, load, play

SUITES = ("held-out", "descriptions", "development")


def report(label: str, passed: list[bool]) -> None:
    print(
        f"{label:42}{sum(passed):4} of {len(passed):<4}{sum(passed) / len(passed):5.0%}", flush=True
    )


def show(outcome: Outcome) -> None:
    print(f"  FAILED: {outcome.fault}")
    for message in outcome.messages:
        calls = [call["function"] for call in message.get("tool_calls", [])]
        written = " ".join(f"{call['name']}({call['arguments']})" for call in calls)
        print(f"    {message['role']}: {json.dumps(message.get('content') or '')} {written}")


def score_suite(client: Any, name: str, failures: bool, vague: bool = False) -> None:
    suite, passed, seconds = load(name), [], []
    print(f"\n{name}{', with vague descriptions' * vague}")
    for behaviour, cases in suite["cases"].items():
        outcomes = [play(client, course.MODEL, case, suite["tools"], vague) for case in cases]
        report(behaviour, [not outcome.fault for outcome in outcomes])
        for case, outcome in zip(cases, outcomes, strict=True):
            passed.append(not outcome.fault)
            replies = sum(message["role"] == "assistant" for message in outcome.messages)
            if replies == 2 and 1 <= len(case.get("tools", [])) <= 3:
                seconds.append(outcome.seconds)
            if failures and outcome.fault:
                show(outcome)
    report("all", passed)
    if seconds:
        print(f"median of {len(seconds)} with two replies, 1 to 3 tools: {median(seconds):.1f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--suites", nargs="*", choices=SUITES, default=SUITES[:2])
    parser.add_argument("--bfcl", type=Path, metavar="FOLDER", help="BFCL v4's data folder")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="every Nth BFCL case")
    parser.add_argument("--failures", action="store_true", help="print failed conversations")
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
        score_suite(client, name, options.failures)
        if name == "descriptions":
            score_suite(client, name, options.failures, vague=True)
    for category, cases in berkeley.items():
        sample = cases[:: options.every]
        report(f"BFCL {category}", [bfcl.passes(client, course.MODEL, case) for case in sample])
    for server in psutil.Process().children():
        print(f"resident memory of the model's server: {server.memory_info().rss / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
