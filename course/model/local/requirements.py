"""Say why llama.cpp cannot run on this computer, before anything is downloaded for it."""

import platform
import subprocess
import sys

from course.errors import CourseError

TRIAL = "import xllamacpp; xllamacpp.get_system_info()"
# What the system's loader says, and what mends it.
REMEDIES = {
    "libgomp": "It needs the OpenMP library, libgomp. Install it with `sudo apt install libgomp1` "
    "(Debian, Ubuntu) or `sudo dnf install libgomp` (Fedora), then run the cell again.",
    "DLL load failed": "It needs Microsoft's Visual C++ runtime. Install it from "
    "https://aka.ms/vs/17/release/vc_redist.x64.exe, then run the cell again.",
}
NO_AVX2 = (
    "It needs a processor with AVX2, and this one has none. In a virtual machine, pass the host's "
    "processor through; on a Mac with Apple silicon, use a Python built for Apple silicon."
)


def require_llama_cpp() -> None:
    if obstacle := _obstacle():
        raise CourseError(
            f"llama.cpp, which runs the model, cannot start on this computer. {obstacle}\n"
            "Or use Binder or Colab, or set COURSE_MODEL to a hosted model. "
            "Every exercise and check works without the model."
        )


def _obstacle() -> str:
    from numpy._core._multiarray_umath import __cpu_features__

    if platform.machine().lower() in ("x86_64", "amd64") and not __cpu_features__["AVX2"]:
        return NO_AVX2
    # In a process of its own, since a library that does not fit the computer may crash.
    trial = subprocess.run(
        [sys.executable, "-P", "-c", TRIAL], capture_output=True, text=True, errors="replace"
    )
    if not trial.returncode:
        return ""
    cause = trial.stderr.strip().rpartition("\n")[2] or f"It ended with status {trial.returncode}."
    return next((remedy for sign, remedy in REMEDIES.items() if sign in cause), cause)
