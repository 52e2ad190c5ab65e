"""Where the course's files are, in a checkout and in an installed package."""

from pathlib import Path


def bundled(package_file: str, name: str) -> Path:
    """Find a top-level folder of the repository, which a wheel carries inside the package."""
    package = Path(package_file).resolve().parent
    in_wheel = package / "bundled" / name
    return in_wheel if in_wheel.is_dir() else package.parent / name


ASSETS = bundled(__file__, "assets")
NOTEBOOKS = bundled(__file__, "notebooks")
