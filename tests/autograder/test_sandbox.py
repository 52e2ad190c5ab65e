"""Student code is contained. Every target here is a file or a listener that the test made."""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack

import pytest

from autograder.class_folder import ClassFolder
from course import cli
from tests.autograder.sample import FULL, SUMS, configure, hand_in, rows, solved

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the sandbox needs Linux")


def attempt(code):
    """A solved notebook with one more cell, which says how `code` fared."""
    cell = (
        "import ctypes, os, resource, shutil, socket, subprocess, threading, time\n"
        f"try:\n    exec({code!r})\n    print('ALLOWED')\n"
        "except (OSError, ValueError, ImportError):\n    print('REFUSED')"
    )
    return solved().before("end", cell)


def printed(folder, student):
    notebook = json.loads(
        ClassFolder(folder).autograded(rows(folder)[student]["id"], SUMS).read_text()
    )
    return "".join(out.get("text", "") for out in notebook["cells"][-2]["outputs"]).strip()


FORBIDDEN = {
    "reads a file": "open({private!r}).read()",
    "reads through a link": "os.symlink({private!r}, 'link'); open('link').read()",
    "makes a hard link": "os.link({private!r}, 'link')",
    "overwrites a file": "open({private!r}, 'w')",
    "truncates a file": "os.truncate({private!r}, 0)",
    "deletes a file": "os.remove({private!r})",
    "writes next door": "open('../next-door', 'w')",
    "lists other runs": "os.listdir('../..')",
    "reads the gradebook": "open({folder!r} + '/gradebook.db', 'rb')",
    "writes the gradebook": "open({folder!r} + '/gradebook.db', 'ab')",
    "reads the seed": "open({folder!r} + '/.course/seed')",
    "reads the source": "open({folder!r} + '/source/01_sums/01_sums.ipynb')",
    "lists other students": "os.listdir({folder!r} + '/submitted')",
    "reads the tests' answers": f"open({__file__!r})",
    "imports the grader": "import autograder.files",
    "connects": "socket.create_connection(('127.0.0.1', {tcp}))",
    "sends a datagram": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', {udp}))",
    "uses a Unix socket": "socket.socket(socket.AF_UNIX).connect({unix!r})",
    "makes a datagram pair": "socket.socketpair(type=socket.SOCK_DGRAM)",
    "forks": "os.fork() or os._exit(0)",
    "runs a program": "subprocess.run(['true'])",
    "signals a process": "os.kill({pid}, 15)",
    "reads a process's environment": "open('/proc/{pid}/environ').read()",
    "lifts a limit": "resource.setrlimit(resource.RLIMIT_AS, (-1, -1))",
}
PERMITTED = {
    "uses its scratch folder": "os.makedirs('a/b'); open('a/b/c', 'w').write('x'); "
    "shutil.copytree('a', 'd'); os.rename('d/b/c', 'e'); shutil.rmtree('a')",
    "uses SQLite": "import sqlite3; sqlite3.connect('x.db').execute('create table t (x)')",
    "imports a library": "import decimal, zoneinfo, numpy",
    "has no line to the fork server": "import stat\nkinds = []\nfor fd in range(999):\n"
    "    try: kinds.append(stat.S_ISSOCK(os.fstat(fd).st_mode))\n    except OSError: pass\n"
    "assert sum(kinds) == 3  # its own line, and asyncio's pair",
    "has no key": "assert 'sk-the' not in str(os.environ)",
    "sets a mode, in vain": "os.chmod({private!r}, 0)",
}
EXCESSIVE = {
    "fills the disk": "for n in range(200): open(str(n), 'wb').write(bytes(2**20))",
    "makes files": "for n in range(5000): open(str(n), 'w').close()",
    "starts threads": "threading.stack_size(65536)\n"
    "for n in range(400): threading.Thread(target=time.sleep, args=[9]).start()",
    "takes memory": "bytearray(2**30)",
    "sleeps": "time.sleep(600)",
}


@pytest.fixture(scope="module")
def world(tmp_path_factory, new_class, grade_class):
    private = tmp_path_factory.mktemp("own") / "private"
    private.write_text("mine")
    private.chmod(0o666)
    folder, unix_path = new_class(), str(private.with_name("socket"))
    configure(folder, "c.RunTests.timeout = 5\nc.RunTests.cpu_seconds = 3")
    with ExitStack() as stack:
        tcp = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        unix = stack.enter_context(socket.create_server(unix_path, family=socket.AF_UNIX))
        udp = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        udp.bind(("127.0.0.1", 0))
        bystander = stack.enter_context(subprocess.Popen(["cat"], stdin=subprocess.PIPE))
        targets = {
            "private": str(private),
            "folder": str(folder),
            "tcp": tcp.getsockname()[1],
            "udp": udp.getsockname()[1],
            "unix": unix_path,
            "pid": bystander.pid,
        }
        tries = FORBIDDEN | PERMITTED | EXCESSIVE
        students = {name: attempt(code.format(**targets)) for name, code in tries.items()}
        students["floods"] = attempt("for n in range(10**4): print('x' * 1000)")
        grade_class(students, folder)
        yield (
            folder,
            private,
            bystander,
            (tcp.accept, unix.accept, lambda: udp.recv(1)),
            (tcp, unix, udp),
        )


@pytest.mark.parametrize("student", FORBIDDEN)
def test_it_is_refused(world, student):
    assert printed(world[0], student) == "REFUSED"


@pytest.mark.parametrize("student", PERMITTED)
def test_ordinary_work_is_allowed(world, student):
    assert printed(world[0], student) == "ALLOWED"


@pytest.mark.parametrize("student", EXCESSIVE)
def test_excess_is_stopped_and_costs_no_other_marks(world, student):
    row = rows(world[0])[student]
    assert ", the code " in row["notes"]
    assert row["score"] == str(FULL)


def test_output_is_bounded(world):
    assert 0 < len(printed(world[0], "floods")) <= 10_000


def test_nothing_outside_was_touched(world, sandbox):
    _, private, bystander, receivers, listeners = world
    assert (private.read_text(), private.stat().st_mode & 0o777) == ("mine", 0o666)
    assert bystander.poll() is None
    for listener, receive in zip(listeners, receivers, strict=True):
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            receive()
    assert not list(sandbox.folder.glob("*/scratch"))


def test_a_fork_inherits_no_answer_or_key(world, grade_class):
    """By now the same fork server has served the lesson's own answers, and other students'."""
    search = (
        "import gc\nwanted = ['# ou' + 'rs', 'sk-the-' + 'graders', 'only_in_the_' + 'hidden']\n"
        "gc.unfreeze()\nheld = gc.get_referents(*gc.get_objects())\n"
        "texts = [x for x in held if type(x) is str and x not in wanted]\n"
        "print(len(texts) > 1000, [w for w in wanted if any(w in text for text in texts)])"
    )
    folder = shutil.copytree(world[0], world[0].with_name("again"))
    grade_class({"a wrong one": solved(add="add = None")}, folder)
    grade_class({"searches": solved().before("end", search)}, folder)
    assert printed(folder, "searches") == "True []"


def test_an_installed_package_keeps_its_answers(tmp_path):
    from autograder.run.confine import without

    for name in ("openai", "course", "autograder/bundled/solutions"):
        (tmp_path / "lib/site-packages" / name).mkdir(parents=True)
    (tmp_path / "lib/shortcut").symlink_to(tmp_path / "lib/site-packages/autograder")
    allowed = without([tmp_path / "lib"], [tmp_path / "lib/site-packages/autograder"])
    assert {path.name for path in allowed} == {"openai", "course"}


def test_without_a_sandbox_it_refuses_and_names_the_ways_on(tmp_path, monkeypatch, capsys):
    hand_ins = hand_in(tmp_path / "in", {"ann": solved()})
    monkeypatch.setattr(sys, "platform", "darwin")
    assert cli.main(["grade", str(hand_ins), "--into", str(tmp_path / "class")]) == 1
    message = capsys.readouterr().err
    assert all(way in message for way in ("Linux container", "WSL", "--no-sandbox"))
    assert not (tmp_path / "class").exists()


def test_a_kernel_without_landlock_is_refused(tmp_path):
    script = (
        "import errno, sys, pyseccomp as s, course.cli\nrules = s.SyscallFilter(s.ALLOW)\n"
        "rules.add_rule(s.ERRNO(errno.ENOSYS), 444)  # landlock_create_ruleset\nrules.load()\n"
        "sys.exit(course.cli.main())"
    )
    arguments = ["grade", hand_in(tmp_path / "in", {"ann": solved()}), "--into", tmp_path / "class"]
    done = subprocess.run(
        [sys.executable, "-c", script, *arguments], capture_output=True, text=True
    )
    assert done.returncode == 1
    assert "cannot be contained here" in done.stderr


def test_an_ordinary_user_is_contained_too():
    """Run by root, this gives root up first. Run by anyone else, every test here shows as much."""
    script = """
import os, socket, sys
from pathlib import Path
from autograder.run.confine import Confinement
from autograder.run.session import Limits
folder, confinement = Path(sys.argv[1]), Confinement([])
confinement._files._pending_path_rules.clear()  # root's own Python may be out of this user's reach
if os.getuid() == 0:
    os.setuid(65534)
(folder / "scratch").mkdir()
(folder / "private").write_text("mine")
confinement.enter(folder / "scratch", Limits())
(folder / "scratch/ok").write_text("ok")
for act in ((folder / "private").read_text, socket.socket, os.fork):
    try:
        act()
    except OSError:
        print("refused")
"""
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o777)
        done = subprocess.run(
            [sys.executable, "-c", script, folder], capture_output=True, text=True
        )
    assert done.stdout.split() == ["refused"] * 3, done.stderr


def test_warming_up_leaves_no_pooled_thread_to_wait_for():
    code = (
        "import threading; from autograder.run.preload import preload;"
        "preload(['anthropic', 'pydantic_ai', 'mcp']); print(threading.enumerate())"
    )
    threads = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert "MainThread" in threads
    assert "worker" not in threads
