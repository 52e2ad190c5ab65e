"""The fork server: it imports the libraries once, and forks for each run of a notebook.

It starts from nothing, with an environment of its own, and is never sent a notebook, a test or
the seed. So a fork inherits no secret. It ends, and its forks with it, when the grader does.
"""

import asyncio
import ctypes
import gc
import json
import os
import random
import select
import shutil
import signal
import socket
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

from autograder.run.session import PROGRESS, SCRATCH, Limits
from course.imports import skip_iri_grammar

if TYPE_CHECKING:
    from autograder.run.confine import Confinement
    from autograder.run.runner import Runner

PR_SET_PDEATHSIG = 1


def main(control: socket.socket, secrets: list[Path]) -> None:
    try:
        from autograder.run.confine import Confinement

        confinement = Confinement(secrets)
    except Exception as error:  # no Landlock, no libseccomp: each library has its own errors
        control.send(json.dumps({"unavailable": str(error)}).encode())
        return
    with tempfile.TemporaryDirectory() as scratch:
        refused = confinement.first_refusal(Path(scratch))
    control.send(json.dumps({"refused": refused} if refused else {}).encode())
    if refused:
        return
    gc.disable()  # this process keeps nearly all that it loads
    skip_iri_grammar()

    from autograder.run import detached, guard
    from autograder.run.preload import OPTIONAL, new_shell, preload
    from autograder.run.runner import Runner

    shell = new_shell()
    detached.hide_other_stacks()
    preload([])
    for library in OPTIONAL:  # for as long as the grader is still starting
        if not select.select([control], [], [], 0)[0]:
            preload([library])
    runner = None
    while True:
        data, descriptors, _, _ = socket.recv_fds(control, 1 << 16, 1)
        if not data:
            _clear_away_forks()
            return
        order = json.loads(data)
        if preload(order["libraries"]) or runner is None:
            for thread in threading.enumerate()[1:]:
                thread.join()  # one may hold a lock, which a fork would never see released
            runner = Runner(shell)
            guard.remember()
            # Here, since a fork that only reads every module's name copies a thousand pages.
            ours = [name for name in sys.modules if name.partition(".")[0] == "autograder"]
            gc.freeze()  # or a fork's first collection would copy every page
        _clear_away_forks()
        pid = os.fork()
        if pid == 0:
            _serve(descriptors[0], order, confinement, runner, ours)
        os.close(descriptors[0])
        control.send(json.dumps({"pid": pid}).encode())


def _clear_away_forks() -> None:
    """Those that have ended. Only then does their CPU time count as the grader's."""
    with suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass


def _serve(
    channel: int,
    order: dict[str, Any],
    confinement: "Confinement",
    runner: "Runner",
    our_modules: list[str],
) -> NoReturn:
    from autograder.run import detached, guard

    try:
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
        os.dup2(sys.stdout.fileno(), sys.stderr.fileno())  # the null device, in place of our log
        os.closerange(3, channel)  # above all, the line on which the grader orders forks
        os.closerange(channel + 1, os.sysconf("SC_OPEN_MAX"))
        folder = Path(order["folder"])
        os.chdir(folder / SCRATCH)
        os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = os.getcwd()
        sys.path.append(os.getcwd())
        random.seed(0)
        gc.enable()
        runner.report_to(channel, folder / PROGRESS)
        confinement.enter(folder / SCRATCH, Limits(**order["limits"]))
        for name in our_modules:
            del sys.modules[name]
        loop = asyncio.new_event_loop()
        guard.start_reporting(channel)
        detached.call(loop.run_until_complete, loop.create_task(runner.serve()))
    finally:
        os._exit(0)


def run() -> NoReturn:
    home = os.getcwd()
    try:
        with suppress(ConnectionError):
            main(socket.socket(fileno=int(sys.argv[1])), [Path(path) for path in sys.argv[2:]])
    finally:
        shutil.rmtree(home, ignore_errors=True)
    os._exit(0)  # unloading the libraries would take a second
