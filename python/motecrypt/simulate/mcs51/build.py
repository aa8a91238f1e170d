"""Compiles the library into an archive, and links firmware against it, with SDCC."""

import os
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

from motecrypt.curves import Curve
from motecrypt.errors import DoesNotFit, UserError
from motecrypt.generate.mcs51.mulacc import SWITCH_FILE
from motecrypt.objects import compiled
from motecrypt.simulate.mcs51.image import Image, read_image
from motecrypt.simulate.targets import Target
from motecrypt.sources import curves_named, source_files
from motecrypt.tools import run_tool, scratch_folder

OPTIONS = ("-mmcs51", "--model-large", "--stack-auto")


@cache
def _object(source: Path, root: Path, mulacc: bool) -> Path:
    if source.suffix != ".asm":
        return compiled(("sdcc", *OPTIONS, "--Werror", f"-I{root}"), source, root, ".rel")
    output = scratch_folder() / f"{source.stem}.rel"
    folder = root / "generated" / "mcs51"
    files = (f"-I{folder}", output, folder / SWITCH_FILE) if mulacc else (output,)
    run_tool("sdas8051", "-plosgff", *files, source)
    return output


@cache
def _archive(root: Path, curves: tuple[Curve, ...], mulacc: bool) -> Path:
    sources = source_files(root, curves, (".c", ".asm"))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        objects = list(pool.map(lambda source: _object(source, root, mulacc), sources))
    archive = scratch_folder() / "motecrypt.lib"
    run_tool("sdar", "-rc", archive, *objects)
    return archive


def check_fit(image: Image, target: Target) -> None:
    for memory, needed, held in (
        ("code", len(image.code), target.flash_bytes),
        ("external RAM", image.external_end, target.ram_end),
    ):
        if needed > held:
            raise DoesNotFit(
                f"the firmware needs {needed:,} bytes of {memory}, and the {target.name} has "
                f"{held:,}: docs/ports/8051.md says which calls fit together"
            )


def link(
    target: Target,
    main: str,
    root: Path,
    keep: Iterable[str] = (),
    extra: Sequence[Path] = (),
    mulacc: bool = False,
) -> Image:
    """Link the C text main with the library. keep names symbols that main does not use."""
    folder, keep = scratch_folder(), list(keep)
    (folder / "main.c").write_text(main)
    (folder / "keep.asm").write_text("".join(f".globl _{name}\n" for name in keep))
    own = (folder / "main.c", folder / "keep.asm", *extra)
    objects = [_object(path, root, mulacc) for path in own]
    texts = [main, *keep, *(path.read_text() for path in extra)]
    output = folder / "firmware.ihx"
    try:
        archive = _archive(root, curves_named(texts), mulacc)
        run_tool("sdcc", *OPTIONS, "-Wl-j", *objects, archive, "-o", output)
    except UserError as error:
        if "Insufficient" not in str(error):
            raise
        raise DoesNotFit("the firmware is over an 8051's 64 KB: make fewer calls") from None
    image = read_image(output)
    check_fit(image, target)
    return image
