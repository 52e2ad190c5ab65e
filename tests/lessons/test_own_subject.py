"""Lesson 20 on a subject other than ours: its checks, its export, and the project on its own."""

import os
import subprocess
import sys
import zipfile
from importlib.metadata import version

import pytest

from autograder.authoring.proof import execute, new_namespace
from course.errors import CourseError
from course.export import FILES, export
from tests.delivery.environments import install, new_environment, run
from tests.lessons import stand_ins
from tests.lessons.running import graded_code

OURS = graded_code("20_your_own_agent")
# Nested data, a typed result, tools with no parameters, and one more package.
PLANTS = {
    "make_server": '''
"""My house plants."""
from typing import Literal

import yaml
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import BaseModel

READS = ToolAnnotations(read_only_hint=True)


class Thirsty(BaseModel):
    names: list[str]


def make_server():
    data = yaml.safe_load("{plants: {fern: {dry: true}, cactus: {dry: false}}, diary: []}")
    server = MCPServer("plants")

    @server.tool()
    def water(plant: Literal["fern", "cactus"]) -> None:
        """Water one plant, and note that in the diary. Only a dry plant may be watered."""
        if not data["plants"][plant]["dry"]:
            raise ToolError(f"The {plant} is not dry.")
        data["plants"][plant]["dry"] = False
        data["diary"].append(f"Watered the {plant} ✓")

    @server.tool(annotations=READS)
    def thirsty() -> Thirsty:
        """List the names of the plants that are dry today."""
        return Thirsty(names=[name for name, plant in data["plants"].items() if plant["dry"]])

    @server.tool(annotations=READS)
    def diary() -> list[str]:
        """Read what has been done for the plants, oldest first."""
        return data["diary"]

    return server, data
''',
    "example_calls": """
def example_calls():
    waterings = [("water", {"plant": each}, each == "fern") for each in ("fern", "cactus", "oak")]
    return [("thirsty", {}, True), ("diary", {}, True), *waterings]
""",
    "make_suite": """
from pydantic_evals import Case, Dataset


def judge(ctx):
    run, expected = ctx.output, ctx.expected_output
    return {
        "calls": all(call in run.calls for call in expected["calls"]),
        "state": len(run.after["diary"]) == expected["entries"],
        "answer": expected["answer"] in run.answer,
        "start": run.before == make_server()[1],
    }


def make_suite():
    rows = [
        ("What needs water?", [("thirsty", {})], 0, "fern"),
        ("Water what needs it.", [("thirsty", {}), ("water", {"plant": "fern"})], 1, "fern"),
        ("Hello!", [], 0, "Hello"),
    ]
    cases = [
        Case(inputs=text, expected_output={"calls": calls, "entries": entries, "answer": answer})
        for text, calls, entries, answer in rows
    ]
    return Dataset(name="plants", cases=cases, evaluators=[judge])
""",
}


def functions_of(cells, checks=False):
    namespace = new_namespace()
    for name, source in (OURS | cells).items():
        if checks or not name.endswith("_test"):
            execute(source, namespace)
    return [namespace[name] for name in FILES]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_another_subject_passes_every_check(capsys):
    functions_of(PLANTS, checks=True)
    assert capsys.readouterr().out.count("✓ ") == 4


def test_the_files_import_from_each_other_and_name_their_packages():
    project = export("plants", *functions_of(PLANTS))
    assert "from server import make_server\n" in (project / "evals.py").read_text("utf-8")
    assert (project / "server.py").read_text("utf-8").startswith('"""My house plants."""')
    assert f"pyyaml=={version('pyyaml')}" in (project / "requirements.txt").read_text().split()
    zipped = {name for name in zipfile.ZipFile("plants.zip").namelist() if name != "plants/"}
    assert zipped == {path.as_posix() for path in project.iterdir()}


def test_an_export_never_writes_over_work(tmp_path):
    functions = functions_of({})
    first = export("mine", *functions)
    assert export("mine", *functions) == first
    (first / "server.py").write_text("# edited")
    (tmp_path / "mine-2.zip").write_text("something else")
    assert export("mine", *functions).name == "mine-3"
    assert (first / "server.py").read_text() == "# edited"
    assert (tmp_path / "mine-2.zip").read_text() == "something else"


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ("def helper():\n    return [MCPServer, Agent]", "uses Agent from elsewhere"),
        ("from course.world import orders", "imports the course"),
        ("def helper():\n    import my_helpers", "my_helpers, which is not an installed package"),
        ("import asyncio\nawait asyncio.sleep(0)", "would not run as a file"),
    ],
)
def test_a_cell_that_cannot_stand_alone_is_refused_with_the_reason(more, words, tmp_path):
    functions = functions_of({"make_server": f"{OURS['make_server']}\n{more}"})
    with pytest.raises(CourseError, match=words):
        export("mine", *functions)
    assert not list(tmp_path.iterdir())


LIST_TOOLS = """
import asyncio, sys, mcp
async def main():
    program = mcp.StdioServerParameters(command=sys.executable, args=["main.py", "serve"])
    async with mcp.Client(program) as session:
        print(*[tool.name for tool in (await session.list_tools()).tools])
asyncio.run(main())
"""


@pytest.mark.install
def test_the_project_installs_and_runs_without_the_course(tmp_path):
    export("plants", *functions_of(PLANTS))
    zipfile.ZipFile("plants.zip").extractall("elsewhere")
    project = tmp_path / "elsewhere/plants"
    programs = new_environment(tmp_path / "environment", "{}.{}".format(*sys.version_info))
    install(programs, "-r", project / "requirements.txt")

    def python(*arguments, typed="", **environment):
        environment |= {"PATH": os.environ["PATH"], "PYDANTIC_AI_NO_VERSION_CHECK": "1"}
        options = {"cwd": project, "env": environment, "input": typed, "encoding": "utf-8"}
        return subprocess.run([programs / "python", *arguments], capture_output=True, **options)

    assert "No module named 'course'" in python("-c", "import course").stderr
    assert "11 passed" in run(programs / "python", "-m", "pytest", cwd=project)
    assert python("-c", LIST_TOOLS).stdout.split() == ["water", "thirsty", "diary"]
    assert "OPENAI_API_KEY" in python("main.py", "ask", "openai-chat:any", "Hello!").stderr
    # The stand-in is no model: it calls the first tool once, whatever it is asked.
    with stand_ins.serving(stand_ins.ollama) as server:
        url = f"http://127.0.0.1:{server.server_port}/v1"
        there = {"OPENAI_BASE_URL": url, "OPENAI_API_KEY": "stand-in-key"}
        asked = python("main.py", "ask", "openai-chat:any", "Water it.", typed="y\n", **there)
        evaluated = python("main.py", "evaluate", "openai-chat:any", **there)
    assert "Allow water with {'plant': 'fern'}?" in asked.stdout, asked.stderr
    assert "come from a stand-in" in asked.stdout
    assert evaluated.returncode == 1 and "failed assertions" in evaluated.stderr

    server_file = project / "server.py"
    broken = server_file.read_text("utf-8").replace('data["diary"].append', "print")
    server_file.write_text(broken, "utf-8")
    assert "1 failed" in python("-m", "pytest").stdout
