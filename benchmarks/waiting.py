"""What a student waits for, measured in real kernels. Run it on an idle machine:

taskset -c 0 python benchmarks/waiting.py
"""

import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import nbformat
from jupyter_client.manager import run_kernel

from course.model.local.weights import model_file
from course.model.settings import ClassroomModel

SOLUTIONS = Path(__file__).parents[1] / "solutions"
COURSE = Path(sys.executable).with_name("course")
TAUGHT = re.compile(r"^(?:import|from) (openai|anthropic|pydantic_ai|mcp|jsonschema)\b", re.M)

WIDGET_SETUP = """
from course.model.scripted import ScriptedModel, ask
from course.toolkit import converse, define
from course.widgets import *
from course.world import catalogue, sales_total, ticket_server
import mcp, course.servers
tools, everything = [define(sales_total)], catalogue()
script = ScriptedModel(ask("sales_total", region="EMEA", month="2026-11"))
long = list(converse("Sales?", [sales_total], client=script.connect(), max_steps=25))
long += long[1:50]
timeline = Timeline()
timeline.watch("one", {"f": sales_total})["f"]("EMEA", "2026-11")
tap = Wiretap(ticket_server())
async with mcp.Client(tap) as session:
    await session.list_tools()
"""
WIDGETS = {
    "the first form in a kernel": "form(long[:3], tools)",
    "the form": "form(long[:5], tools)",
    "the form with 100 messages": "form(long, tools)",
    "be the model": "be_the_model('Sales?', tools, {'sales_total': sales_total})",
    "be the code": "be_the_code('Sales?', tools)",
    "schema lab": "schema_lab(tools[0], [{'region': 'EMEA'}])",
    "timeline": "timeline",
    "evaluation board": "evaluation_board({'a': lambda: True, 'b': lambda: False})",
    "token budget, 58 tools": "token_budget(everything)",
    "connections": "connections()",
    "wire": "tap",
    "quiz": "quiz('03')",
    "flashcards": "flashcards('03')",
}
CONVERSATION_SETUP = """
from course.toolkit import converse, define
from course.widgets import wheel
from course.world import best_region, region_manager, sales_total
"""
QUESTIONS = [
    "What did APAC sell in September 2026?",
    "Who is the manager of AMER?",
    "Which region sold the most in October 2026?",
    "How much did EMEA sell in October 2026?",
    "Who manages APAC?",
]

Row = tuple[str, float]


def run_cell(kernel: Any, source: str) -> float:
    """Seconds from sending a cell until its last output has arrived."""
    started = time.perf_counter()
    reply = kernel.execute_interactive(source, timeout=120, output_hook=lambda message: None)
    if reply["content"]["status"] != "ok":
        raise RuntimeError("\n".join([source, *reply["content"]["traceback"]]))
    return time.perf_counter() - started


def lessons() -> Iterator[Row]:
    whole, own, checks = {}, {}, {}
    for path in sorted(SOLUTIONS.glob("*.ipynb"))[2:]:
        cells = nbformat.read(path, as_version=4).cells
        graded = {
            c.id: c.source for c in cells if c.cell_type == "code" and "nbgrader" in c.metadata
        }
        with run_kernel() as kernel:
            setup = graded.pop("setup")
            libraries = sum(
                run_cell(kernel, f"import {name}")
                for name in TAUGHT.findall(setup)
                if name != "jsonschema"
            )
            own[path.stem] = run_cell(kernel, setup)
            whole[path.stem] = libraries + own[path.stem]
            for name, source in graded.items():
                seconds = run_cell(kernel, source.partition("### BEGIN HIDDEN TESTS")[0])
                if name.endswith("_test"):
                    checks[name.removesuffix("_test")] = seconds
    yield slowest("Set-up cell, beyond the libraries it teaches", own)
    yield slowest("Set-up cell, with them", whole)
    yield f"Check, median of {len(checks)}", statistics.median(checks.values())
    yield slowest("Check", checks)


def widgets() -> Iterator[Row]:
    with run_kernel() as kernel:
        run_cell(kernel, WIDGET_SETUP)
        times = {name: run_cell(kernel, source) for name, source in WIDGETS.items()}
    yield f"Widget, median of {len(times)}", statistics.median(times.values())
    yield "The form with 100 messages", times["the form with 100 messages"]
    yield slowest("Widget", times)


def model() -> Iterator[Row]:
    model_file(ClassroomModel())
    with run_kernel() as kernel:
        run_cell(kernel, CONVERSATION_SETUP)
        yield "First reply from a prepared model", run_cell(kernel, "converse('What is 7 + 8?');")
        tools = "[sales_total, best_region, region_manager]"
        times = [run_cell(kernel, f"converse({each!r}, {tools});") for each in QUESTIONS]
        yield "Call and answer with three tools, first time", times[0]
        yield "The same tools again, median of four", statistics.median(times[1:])
        wheel = f"wheel('Who did best?', [*map(define, {tools})])"
        yield "The wheel, which asks the model", run_cell(kernel, wheel)


def commands() -> Iterator[Row]:
    for arguments in (["--help"], ["status", str(SOLUTIONS)]):
        times = []
        for _ in range(5):
            started = time.perf_counter()
            subprocess.run([COURSE, *arguments], check=True, capture_output=True)
            times.append(time.perf_counter() - started)
        yield f"`course {arguments[0]}`, median of five", statistics.median(times)


def slowest(label: str, times: dict[str, float]) -> Row:
    name = max(times, key=lambda each: times[each])
    return f"{label}, slowest ({name})", times[name]


def main() -> None:
    print("| Wait | Seconds |\n|---|--:|")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for measure in (lessons, widgets, model, commands):
            for label, seconds in measure():
                print(f"| {label} | {seconds:.2f} |", flush=True)


if __name__ == "__main__":
    main()
