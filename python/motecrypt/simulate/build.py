"""Compiles the library, and links firmware against it, with avr-gcc."""

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from motecrypt.errors import CheckError
from motecrypt.simulate.image import Image, read_image
from motecrypt.simulate.opcodes import misskipped_addresses
from motecrypt.sources import library_root, source_files
from motecrypt.tools import run_tool, scratch_folder

TAPE_RNG = Path(__file__).with_name("tape_rng.c")

_WARNINGS = ("-std=c99", "-Wall", "-Wextra", "-Werror")
_SECTIONS = ("-ffunction-sections", "-fdata-sections", "-Wl,--gc-sections")


@dataclass(frozen=True)
class Build:
    """One way of compiling. The defaults are those of every published figure."""

    mcu: str
    options: tuple[str, ...] = ("-Os",)
    root: Path = field(default_factory=library_root)

    def _compile(self, *arguments: str | Path) -> None:
        flags = (f"-mmcu={self.mcu}", *_WARNINGS, *_SECTIONS, *self.options, f"-I{self.root}")
        run_tool("avr-gcc", *flags, *arguments)

    def link_file(
        self, main: str, *, extra: Sequence[str | Path] = (), keep: Iterable[str] = ()
    ) -> Path:
        """Link the C text main with the library. keep names symbols that main does not use."""
        folder = scratch_folder()
        source, output = folder / "main.c", folder / "firmware.elf"
        source.write_text(main)
        kept = (f"-Wl,--undefined={name}" for name in keep)
        self._compile(source, *extra, *_library_objects(self), *kept, "-o", output)
        return output

    def link(
        self, main: str, *, extra: Sequence[str | Path] = (), keep: Iterable[str] = ()
    ) -> Image:
        """As link_file, but return the image, once it is known to be safe to simulate."""
        image = read_image(self.link_file(main, extra=extra, keep=keep))
        for address in misskipped_addresses(image):
            raise CheckError(f"simavr would misread a skip in {image.function_at(address)}")
        return image


@cache
def _library_objects(build: Build) -> list[Path]:
    folder = scratch_folder()

    def compile_one(source: Path) -> Path:
        output = folder / f"{source.name}.o"
        build._compile("-c", source, "-o", output)
        return output

    with ThreadPoolExecutor() as pool:
        return list(pool.map(compile_one, source_files(build.root)))
