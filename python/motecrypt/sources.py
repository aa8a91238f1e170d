"""Where the device library's sources are."""

from pathlib import Path

PACKAGE = Path(__file__).parent


def library_root() -> Path:
    """Return the folder that holds motecrypt.h: in the installed package, or a checkout's src."""
    bundled = PACKAGE / "library"
    return bundled if bundled.is_dir() else PACKAGE.parents[1] / "src"


def source_files(root: Path) -> list[Path]:
    """Return every file under root that a firmware build compiles."""
    return sorted(path for path in root.rglob("*") if path.suffix in (".c", ".S"))
