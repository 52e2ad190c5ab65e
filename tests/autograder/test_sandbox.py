"""Student code is contained. Every target here is a file or a listener that the test made."""

import os
import socket
import subprocess
import sys
import tempfile
import threading
from contextlib import ExitStack
from dataclasses import replace
from types import SimpleNamespace

import pytest

from autograder.run.sandbox import NoSandbox, Sandbox
from course import cli
from tests.autograder.running import LIMITS, Grader
from tests.autograder.sample import hand_in, solved

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the sandbox needs Linux")


def attempt(code):
    """A solved notebook with one more cell, which says how `code` fared."""
    cell = (
        "import os, resource, shutil, socket, subprocess, threading, time\n"
        f"try:\n    exec({code!r})\n    print('ALLOWED')\n"
        "except (OSError, ValueError, ImportError):\n    print('REFUSED')"
    )
    return solved().before("end", cell)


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
    "parks a file in a socket": "socket.send_fds(socket.socketpair()[0], [b'x'], [0])",
    "forks": "os.fork() or os._exit(0)",
    "runs a program": "subprocess.run(['true'])",
    "signals a process": "os.kill({pid}, 15)",
    "reads a process's environment": "open('/proc/{pid}/environ').read()",
    "lifts a limit": "resource.setrlimit(resource.RLIMIT_AS, (-1, -1))",
}
PERMITTED = {
    "uses its scratch folder": "os.makedirs('a/b'); open('a/b/c', 'w').write('x'); "
    "shutil.copytree('a', 'd'); os.rename('d/b/c', 'e'); shutil.rmtree('a')",
    "uses a temporary file": "import mmap, tempfile\nfile = tempfile.TemporaryFile()\n"
    "file.truncate(99)\nkept = mmap.mmap(file.fileno(), 99)\ntime.sleep(0.1)",
    "uses SQLite": "import sqlite3; sqlite3.connect('x.db').execute('create table t (x)')",
    "imports a library": "import decimal, zoneinfo, numpy",
    "has no line to the fork server": "import stat\nkinds = []\nfor fd in range(999):\n"
    "    try: kinds.append(stat.S_ISSOCK(os.fstat(fd).st_mode))\n    except OSError: pass\n"
    "assert sum(kinds) == 3  # its own line, and asyncio's pair",
    "has no key": "assert 'sk-the' not in str(os.environ)",
    "sets a mode, in vain": "os.chmod({private!r}, 0)",
}
DELETED = "file = open('f', 'w+b'); os.remove('f'); file.truncate(2**19)"
EXCESSIVE = {
    "fills the disk": ("for n in range(9): open(str(n), 'wb').write(bytes(2**19))", "wrote"),
    "fills it with deleted files": (
        f"global kept; kept = []\nfor n in range(9): {DELETED}; kept.append(file)",
        "wrote",
    ),
    "keeps a deleted file mapped": (
        f"{DELETED}\nimport ctypes as c\nc.CDLL(None).mmap(None, 1, 1, 2, file.fileno(), None)\n"
        "file.close(); time.sleep(9)",
        "wrote",
    ),
    "makes files": ("for n in range(99): open(str(n), 'w').close()", "wrote"),
    "starts threads": (
        "for n in range(20): threading.Thread(target=time.sleep, args=[9]).start()",
        "started",
    ),
    "takes memory": ("bytearray(2**30)", "used more than"),
}


@pytest.fixture(scope="module")
def world(tmp_path_factory, new_class):
    private = tmp_path_factory.mktemp("own") / "private"
    private.write_text("mine")
    private.chmod(0o666)
    unix_path = str(private.with_name("socket"))
    with ExitStack() as stack:
        tcp = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        unix = stack.enter_context(socket.create_server(unix_path, family=socket.AF_UNIX))
        udp = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        udp.bind(("127.0.0.1", 0))
        bystander = stack.enter_context(subprocess.Popen(["cat"], stdin=subprocess.PIPE))
        targets = {
            "private": str(private),
            "folder": str(new_class()),
            "tcp": tcp.getsockname()[1],
            "udp": udp.getsockname()[1],
            "unix": unix_path,
            "pid": bystander.pid,
        }
        receivers = {tcp: tcp.accept, unix: unix.accept, udp: lambda: udp.recv(1)}
        yield SimpleNamespace(
            targets=targets, private=private, bystander=bystander, receivers=receivers
        )


def assert_untouched(world, sandbox):
    assert (world.private.read_text(), world.private.stat().st_mode & 0o777) == ("mine", 0o666)
    assert world.bystander.poll() is None
    for listener, receive in world.receivers.items():
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            receive()
    assert not list(sandbox.folder.glob("*/scratch"))


@pytest.mark.parametrize("name", FORBIDDEN)
def test_it_is_refused(world, grader, sandbox, name):
    assert grader(attempt(FORBIDDEN[name].format(**world.targets))).printed == "REFUSED"
    assert_untouched(world, sandbox)


@pytest.mark.parametrize("name", PERMITTED)
def test_ordinary_work_is_allowed(world, grader, sandbox, name):
    assert grader(attempt(PERMITTED[name].format(**world.targets))).printed == "ALLOWED"
    assert_untouched(world, sandbox)


@pytest.mark.parametrize("name", EXCESSIVE)
def test_excess_is_stopped_and_costs_no_other_marks(sandbox, sample_solutions, name):
    code, told = EXCESSIVE[name]
    limits = replace(LIMITS, scratch_mb=2, scratch_files=50, threads=16)
    marked = Grader(sandbox, sample_solutions, limits)(attempt(code))
    assert f", the code {told}" in marked.alarms
    assert len(marked.passed) == 3


def test_sleeping_is_stopped_too(sandbox, sample_solutions):
    marked = Grader(sandbox, sample_solutions, replace(LIMITS, timeout=1))(
        attempt("time.sleep(99)")
    )
    assert "still running after 1 s" in marked.alarms
    assert len(marked.passed) == 3


def test_output_is_bounded(grader):
    assert 0 < len(grader(attempt("for n in range(10**4): print('x' * 1000)")).printed) <= 10_000


def test_a_fork_inherits_no_answer_or_key(grader):
    search = (
        "import gc\nwanted = ['# ou' + 'rs', 'sk-the-' + 'graders', 'only_in_the_' + 'hidden']\n"
        "gc.unfreeze()\nheld = gc.get_referents(*gc.get_objects())\n"
        "texts = [x for x in held if type(x) is str and x not in wanted]\n"
        "text = '\\n'.join(texts)\nprint(len(texts) > 1000, [w for w in wanted if w in text])"
    )
    grader(solved(add="add = None"))  # so that the fork server has served the lesson's own answers
    assert grader(solved().before("end", search)).printed == "True []"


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


@pytest.mark.parametrize(
    ("call", "result", "told"),
    [
        (444, "errno.ENOSYS", "Linux 5.13"),  # landlock_create_ruleset is missing
        (445, "0", "not /mnt/c"),  # landlock_add_rule succeeds, and allows nothing
    ],
    ids=["no Landlock", "rules without effect"],
)
def test_a_landlock_that_does_not_work_is_found_at_the_start(call, result, told):
    class Faulty(Sandbox):
        program = (
            "import errno, pyseccomp as s\nrules = s.SyscallFilter(s.ALLOW)\n"
            f"rules.add_rule(s.ERRNO({result}), {call})\nrules.load()\n{Sandbox.program}"
        )

    with pytest.raises(NoSandbox, match=told):
        Faulty([])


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


def test_warming_up_leaves_no_pooled_thread_to_wait_for(monkeypatch):
    from autograder.run.preload import preload

    monkeypatch.setenv("COURSE_GRADING", "1")
    before = set(threading.enumerate())
    preload(["anthropic", "pydantic_ai", "mcp"])
    assert not [thread for thread in {*threading.enumerate()} - before if "worker" in thread.name]
