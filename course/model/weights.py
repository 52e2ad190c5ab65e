"""Get a model file: download, check and prepare it, once, into the user's cache."""

import hashlib
import os
import subprocess
import sys
from functools import cache
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from course.errors import CourseError
from course.model.activity import working
from course.model.settings import Classroom, Gguf
from course.paths import ASSETS

BASE_MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
BASE_REVISION = "a10cc1512eabd3dde888204e902eca88bddb4951"
BASE_FILE = "model.safetensors"
BASE_SHA256 = "e6bffe7435d7ddc10fd3b9a9efd429dafbacb1cb17015fb5562664e7532bf86e"
PREFERRED_QUANTS = ("q4_k_m", "q8_0")


def cache_folder() -> Path:
    folder = Path(os.environ.get("COURSE_CACHE") or user_cache_path("tool-calling-course"))
    folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    return folder


def model_file(choice: Classroom | Gguf) -> Path:
    if isinstance(choice, Gguf):
        return _gguf_file(choice.name)
    adapter = Path(os.environ.get("COURSE_ADAPTER") or ASSETS / "adapter")
    trained = adapter / "adapter_model.safetensors"
    if not trained.is_file():
        raise CourseError(f"The classroom model's adapter is missing: there is no {trained}.")
    prepared = (
        cache_folder() / f"classroom-{_sha256(trained, trained.stat().st_mtime_ns)[:12]}.gguf"
    )
    if not prepared.exists():
        message = "Getting the classroom model ready. This happens once, and downloads 724 MB…"
        with working(message), FileLock(cache_folder() / "prepare.lock"):
            if not prepared.exists():  # another kernel may have done it while we waited
                _prepare(base_weights(choice.weights), adapter, prepared)
    return prepared


def base_weights(folder: Path | None) -> Path:
    if folder:
        path = folder / BASE_FILE
        if not path.is_file():
            raise CourseError(f"COURSE_MODEL names the folder {folder}, which has no {BASE_FILE}.")
        if not _is_intact(path):
            raise CourseError(f"{path} is damaged, or is not {BASE_MODEL}: its SHA-256 differs.")
        return path
    for afresh in (False, True):
        if _is_intact(path := _download_base(afresh)):
            return path
    raise CourseError(f"{BASE_MODEL} arrived damaged twice. Try again on another network.")


def _download_base(afresh: bool) -> Path:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.utils import logging

    logging.set_verbosity_error()  # it would ask the student for a token that is not needed
    try:
        return Path(
            hf_hub_download(
                BASE_MODEL, BASE_FILE, revision=BASE_REVISION, force_download=afresh, token=False
            )
        )
    except Exception as error:  # the hub's errors have no common base
        raise CourseError(
            f"The classroom model could not be downloaded ({type(error).__name__}). "
            "Check your connection and free disk space (1.2 GB), then run the cell again. "
            f"With no network, copy {BASE_FILE} from https://huggingface.co/{BASE_MODEL} into a "
            "folder and set COURSE_MODEL to that folder. "
            "Every exercise and check works without the model."
        ) from error


def _is_intact(path: Path) -> bool:
    return _sha256.__wrapped__(path, 0) == BASE_SHA256


@cache
def _sha256(path: Path, modified: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _prepare(base: Path, adapter: Path, prepared: Path) -> None:
    # A process of its own gives the memory back, and the rename makes it all or nothing.
    unfinished = prepared.with_suffix(".part")
    command = [
        sys.executable,
        "-P",
        "-m",
        "course.model.convert",
        *map(str, (base, adapter, unfinished)),
    ]
    outcome = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if outcome.returncode:
        unfinished.unlink(missing_ok=True)
        cause = outcome.stderr.strip().rpartition("\n")[2] or "it ran out of memory or was stopped"
        raise CourseError(
            f"The classroom model could not be prepared in {prepared.parent}: {cause}"
        )
    unfinished.replace(prepared)


@cache
def _gguf_file(name: str) -> Path:
    """A file here, or `owner/repo`, `owner/repo:quant` or `owner/repo/file.gguf` on the hub."""
    if (path := Path(name).expanduser()).is_file():
        return path.resolve()
    from huggingface_hub import hf_hub_download, list_repo_files

    address, _, quant = name.partition(":")
    parts = address.split("/")
    repo, file = "/".join(parts[:2]), "/".join(parts[2:])
    try:
        if not file:
            offered = [each for each in list_repo_files(repo) if each.endswith(".gguf")]
            wanted = [quant.lower()] if quant else [*PREFERRED_QUANTS, ""]
            file = next(each for tag in wanted for each in offered if tag in each.lower())
        return Path(hf_hub_download(repo, file))
    except Exception as error:
        raise CourseError(
            f"COURSE_MODEL is {name!r}. There is no such file here, and no such GGUF file could be "
            "had from the Hugging Face hub. If it names a hosted model, set OPENAI_BASE_URL too."
        ) from error
