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
from course.files import replacing, write_whole
from course.model.local.requirements import require_llama_cpp
from course.model.local.status_line import status_line
from course.model.settings import ClassroomModel, Gguf
from course.paths import ASSETS

BASE_MODEL = "ibm-granite/granite-4.0-350m"
BASE_REVISION = "bd8a1497065c0d6ba1ef19af6b0d2b14bacf71c2"
BASE_FILE = "model.safetensors"
BASE_SHA256 = "21bc1ccaf0eb6a8a503addd93cb7422df71129de0a641a5525e4a665813b6dfc"
PREFERRED_QUANTS = ("q4_k_m", "q8_0")


def cache_folder() -> Path:
    folder = Path(os.environ.get("COURSE_CACHE") or user_cache_path("tool-calling-course"))
    folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    return folder


def model_file(choice: ClassroomModel | Gguf) -> Path:
    if isinstance(choice, Gguf):
        return _gguf_file(choice.name)
    adapter = Path(os.environ.get("COURSE_ADAPTER") or ASSETS / "adapter")
    trained = adapter / "adapter_model.safetensors"
    if not trained.is_file():
        raise CourseError(f"The classroom model's adapter is missing: there is no {trained}.")
    prepared = cache_folder() / f"classroom-{_version(trained, trained.stat().st_mtime_ns)}.gguf"
    if not _is_whole(prepared):
        require_llama_cpp()
        message = "Getting the classroom model ready. This happens once, and downloads 705 MB…"
        with status_line(message), FileLock(cache_folder() / "prepare.lock"):
            if not _is_whole(prepared):  # another kernel may have done it while we waited
                _prepare(base_weights(choice.weights), adapter, prepared)
    return prepared


def discard_if_damaged(prepared: Path) -> bool:
    """Reading the whole file takes a second, so this is asked only when it would not load."""
    damaged = _receipt(prepared).read_bytes() != _describe(prepared).encode()
    if damaged:
        _receipt(prepared).unlink()
    return damaged


def _receipt(prepared: Path) -> Path:
    return prepared.with_suffix(".receipt")


def _describe(prepared: Path) -> str:
    return f"{prepared.stat().st_size} {_sha256(prepared)}"


def _is_whole(prepared: Path) -> bool:
    try:
        return _receipt(prepared).read_bytes().startswith(b"%d " % prepared.stat().st_size)
    except FileNotFoundError:
        return False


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
    return _sha256(path) == BASE_SHA256


@cache
def _version(adapter: Path, modified: int) -> str:
    return _sha256(adapter)[:12]


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _prepare(base: Path, adapter: Path, prepared: Path) -> None:
    # A process of its own gives the memory back.
    command = [sys.executable, "-P", "-m", "course.model.local.convert", str(base), str(adapter)]
    with replacing(prepared) as partial:
        outcome = subprocess.run(
            [*command, str(partial)], capture_output=True, text=True, errors="replace"
        )
        if outcome.returncode:
            cause = outcome.stderr.strip().rpartition("\n")[2]
            raise CourseError(
                f"The classroom model could not be prepared in {prepared.parent}: "
                + (cause or "it ran out of memory or was stopped")
            )
    write_whole(_receipt(prepared), _describe(prepared))


@cache
def _gguf_file(name: str) -> Path:
    """A file here, or `owner/repo`, `owner/repo:quant` or `owner/repo/file.gguf` on the hub."""
    if (path := Path(name).expanduser()).is_file():
        return path.resolve()
    from huggingface_hub import hf_hub_download, list_repo_files

    require_llama_cpp()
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
