import sys

import pytest

from course import cli
from tests.delivery.environments import run


def test_help_lists_every_command_and_loads_no_heavy_library():
    script = "import sys, course.cli; course.cli.main([]); print(*sys.modules)"
    *usage, modules = run(sys.executable, "-c", script).splitlines()
    words = " ".join(usage).split()
    assert {"start", "status", "build", "init", "grade", "release", "address"} <= set(words)
    assert not {"nbgrader", "nbformat", "openai", "IPython", "jupyter_server"} & set(
        modules.split()
    )


def test_without_instructor_commands_the_student_has_two(monkeypatch, capsys):
    monkeypatch.setattr(cli, "entry_points", lambda **wanted: [])
    with pytest.raises(SystemExit):
        cli.main(["grade"])
    assert "start, status)" in capsys.readouterr().err.replace("'", "")


def test_trouble_is_one_message_and_exit_code_1(tmp_path, capsys):
    assert cli.main(["status", str(tmp_path / "nowhere")]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert "There is no folder" in line


def test_a_missing_extra_is_named(monkeypatch, tmp_path, capsys):
    monkeypatch.delitem(sys.modules, "autograder.authoring.address")
    monkeypatch.setitem(sys.modules, "tomlkit", None)
    assert cli.main(["release", str(tmp_path)]) == 1
    assert "`course release` needs tomlkit" in capsys.readouterr().err
