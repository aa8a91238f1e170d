"""The generator of everything under src/generated/."""

from pathlib import Path

from motecrypt.curves import CURVES, Curve
from motecrypt.generate import api, avr, entries, portable, self_test


def curve_files(curve: Curve) -> dict[str, str]:
    """Return one curve's files, by their paths under generated/."""
    field = avr.TUNED_FIELDS.get(curve.p)
    tuned = "MOTE_AVR_KERNELS" if field else "0"
    files = {
        f"curves/{curve.name}.h": api.public_header(curve),
        f"curves/{curve.name}.c": entries.fast_source(curve, tuned),
        f"curves/{curve.name}_small.c": entries.small_source(curve, tuned),
        f"curves/{curve.name}_self_test.c": self_test.source(curve),
        f"curves/{curve.name}_tables.c": portable.tables_source(curve, tuned),
    }
    if field:
        files[f"avr/{curve.name}_avr.S"] = avr.curve_source(curve, field)
    return files


def all_files() -> dict[str, str]:
    files = {
        "layout.h": portable.layout_header(),
        "formulas.c": portable.formulas_source(),
        "sha256_tables.c": portable.sha256_source(),
        "avr/kernels_avr.S": avr.kernels_source(),
        "avr/sha256_avr.S": avr.sha256_source(),
    }
    for curve in CURVES:
        files |= curve_files(curve)
    return files


def differences(folder: Path, files: dict[str, str]) -> list[str]:
    """Return the paths under folder that are missing, changed, or not the generator's."""
    present = {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}
    return sorted(
        name
        for name in present | files.keys()
        if name not in present
        or name not in files
        or (folder / name).read_bytes() != files[name].encode()
    )


def write(folder: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
