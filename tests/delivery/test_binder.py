"""The steps that repo2docker takes for this repository, in a new environment and without Docker."""

import json
import os
import sys
from contextlib import ExitStack
from urllib.request import Request, urlopen

import psutil
import pytest
from jupyter_client import BlockingKernelClient

from course.start import INDEX
from tests.delivery.environments import install, new_environment, run, started
from tests.delivery.kernels import code_of, execute
from tests.delivery.samples import ROOT, copy_checkout
from tests.lessons.running import LESSONS, read

pytestmark = [pytest.mark.install, pytest.mark.model, pytest.mark.browser]

# The heaviest lessons of part one, and of the whole course, with the MB of Binder's 2,048 allowed.
HEAVIEST = [
    (["09_other_dialects", "10_pydantic_ai", "12_mcp_in_practice", "13_capstone"], 1600),
    (["12_mcp_in_practice", "14_conversations", "19_evals_and_traces", "20_your_own_agent"], 1900),
]


@pytest.fixture(scope="module")
def image(tmp_path_factory):
    """Returns the command that starts JupyterLab, the home folder, and the variables."""
    if sys.platform != "linux":
        pytest.skip("Binder is Linux")
    folder = tmp_path_factory.mktemp("binder")
    version = (ROOT / "runtime.txt").read_text().strip().removeprefix("python-")
    programs, home = (
        new_environment(folder / "environment", version),
        copy_checkout(folder / "home"),
    )
    install(programs, "-r", home / "requirements.txt")
    install(programs, home)
    variables = {
        "HOME": str(home),
        "PATH": f"{programs}:{os.environ['PATH']}",
        "XDG_CACHE_HOME": str(home / ".cache"),
        "COURSE_CACHE": "",
        "CPU_LIMIT": "1",
    }
    run(home / "postBuild", cwd=home, env=os.environ | variables)
    return [programs / "jupyter-lab", "--allow-root"], home, variables | {"HF_HUB_OFFLINE": "1"}


def test_the_image_holds_the_prepared_model_and_not_its_download(image):
    _, home, _ = image
    (large,) = (path for path in home.rglob("*") if path.stat().st_size > 100e6)
    assert large.suffix == ".gguf"


def test_a_session_opens_on_the_index_with_no_answers_in_sight(image, page):
    command, home, variables = image
    with started(command, home, **variables) as address:
        page.goto(address)
        page.get_by_text("Python 3 (ipykernel) | Idle").wait_for()
        assert page.locator(".lm-DockPanel-tabBar .lm-mod-current").inner_text() == INDEX
        listed = page.locator(".jp-DirListing-itemText").all_inner_texts()
        assert listed == [
            INDEX,
            "00_python_warm_up.ipynb",
            *(f"{lesson}.ipynb" for lesson in LESSONS),
        ]
        assert "nbgrader" not in page.locator(".lm-MenuBar").inner_text().lower()


@pytest.mark.parametrize(("lessons", "most_mb"), HEAVIEST)
def test_four_finished_lessons_fit_in_memory(image, lessons, most_mb):
    command, home, variables = image
    others = set(psutil.Process().children(recursive=True))
    with started(command, home, **variables) as address, ExitStack() as open_kernels:
        server, token = address.partition("/lab")[0], address.partition("?")[2]
        for lesson in lessons:
            in_my_work = Request(f"{server}/api/kernels?{token}", b'{"path": ""}')
            started_kernel = json.load(urlopen(in_my_work))
            kernel = BlockingKernelClient()
            kernel.load_connection_file(
                home / f".jupyter/RUNTIME/kernel-{started_kernel['id']}.json"
            )
            kernel.start_channels(hb=False)  # a slow start would pass for a missed heartbeat
            open_kernels.callback(kernel.stop_channels)
            kernel.wait_for_ready(timeout=120)
            for source in code_of(read(lesson)):
                execute(kernel, source)
        processes = set(psutil.Process().children(recursive=True)) - others
        assert sum("course.model.local.server" in each.cmdline() for each in processes) == 1
        # The proportional size counts a page that several processes share once.
        used = sorted(round(each.memory_full_info().pss / 1e6) for each in processes)
    print(f"JupyterLab, four kernels and the model use {sum(used)} MB: {used}")
    assert sum(used) < most_mb
