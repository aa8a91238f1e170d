"""One run of an operation: its inputs, which of their bytes are secret, and its calls."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Literal, TypeVar

from motecrypt.api import Aligned, Argument, Status, TapeRng, output_buffer
from motecrypt.errors import CheckError, UserError
from motecrypt.simulate.device import Device

Buffer = TypeVar("Buffer", bytes, bytearray)

Pattern = Literal["random", "lowest", "highest"]
"""The value of an operation's main secrets. Its other inputs are always random."""
EXTREMES: tuple[Pattern, ...] = ("lowest", "highest")

_TAPE_BYTES = 127
"""A prime, so that draws differ for as long as they can."""


@dataclass(frozen=True)
class Operation:
    name: str
    run: Callable[["Trial"], bool]
    """Gives whether the results match an independent reference."""
    calls: tuple[str, ...]
    """The functions and constants that it needs, other than the long calls."""
    long_calls: tuple[str, ...] = ()
    """Those that have a step form."""
    in_steps: bool = False
    one_path: bool = True
    """False where a deliberate disclosure makes the time differ from run to run."""
    source: Path | None = None
    """A C file to link with the library."""

    @property
    def symbols(self) -> tuple[str, ...]:
        forms = ("_start", "_step") if self.in_steps else ("",)
        return (*self.calls, *(name + form for name in self.long_calls for form in forms))

    def require_one_path(self) -> None:
        """For the methods that compare runs."""
        if not self.one_path:
            raise UserError(
                f"the path of {self.name} varies with public data, so paths cannot be "
                "compared: check it on another --target"
            )


class Trial:
    """All output of the RNG is secret. A bytearray keeps its secret bytes from call to call."""

    def __init__(self, device: Device, operation: Operation, pattern: Pattern = "random") -> None:
        self.device, self.operation, self.pattern = device, operation, pattern
        self.random = Random(f"{operation.name} {pattern}")
        self.cycles: list[tuple[str, int]] = []
        """Of each call so far."""
        self._masks: dict[int, tuple[bytes | bytearray, bytes]] = {}
        self._outputs: list[bytearray] = []

    def run(self) -> None:
        self.device.release()
        if not self.operation.run(self):
            raise CheckError(f"{self.operation.name} differs from the reference")

    def secret(self, buffer: Buffer, start: int = 0) -> Buffer:
        """Make the bytes from start on secret."""
        self.set_mask(buffer, bytes(start).ljust(len(buffer), b"\xff"))
        return buffer

    def mask(self, buffer: bytes | bytearray) -> bytes:
        """Return the secret bits of a buffer."""
        return self._masks[id(buffer)][1] if id(buffer) in self._masks else bytes(len(buffer))

    def set_mask(self, buffer: bytes | bytearray, mask: bytes) -> None:
        self._masks[id(buffer)] = buffer, mask

    def number(self, lowest: int, highest: int) -> int:
        extremes = {"lowest": lowest, "highest": highest}
        return extremes.get(self.pattern, self.random.randint(lowest, highest))

    def secret_bytes(self, length: int) -> bytes:
        return self.secret(self.number(0, 256**length - 1).to_bytes(length, "big"))

    def rng(self, start: bytes = b"") -> TapeRng:
        return TapeRng((start + self.random.randbytes(_TAPE_BYTES))[: max(len(start), _TAPE_BYTES)])

    def output(self, size: int, contents: bytes = b"") -> bytearray:
        """Return a buffer for a result that comes from a secret."""
        self._outputs.append(bytearray(contents) or output_buffer(size))
        return self._outputs[-1]

    def require_secret_outputs(self) -> None:
        """A method that loses a secret on its way would find nothing, whatever the code."""
        if not all(any(self.mask(output)) for output in self._outputs):
            raise CheckError(f"the secrets of {self.operation.name} did not reach its results")

    def invoke(self, name: str, arguments: Sequence[Argument], has_status: bool) -> int:
        """Each method overrides this, to watch the call."""
        result = self.device.call(name, *arguments)
        self.cycles.append((name, self.device.last_run.cycles))
        return result

    def call(self, name: str, *arguments: Argument) -> None:
        self.invoke(name, arguments, has_status=False)

    def expect(self, name: str, *arguments: Argument, status: Status = Status.OK) -> None:
        self._require(name, self.invoke(name, arguments, has_status=True), status)

    def _require(self, name: str, found: int, status: Status) -> None:
        if found != status:
            raise CheckError(f"{name} gave the status {found:#04x}, and not MOTE_{status.name}")

    def in_steps(
        self,
        name: str,
        job: bytearray,
        outputs: Sequence[Argument],
        inputs: Sequence[Argument],
        status: Status = Status.OK,
    ) -> None:
        self.expect(f"{name}_start", job, *inputs)
        while (found := self.invoke(f"{name}_step", (job, *outputs), True)) == Status.AGAIN:
            pass
        self._require(name, found, status)

    def on_job(
        self,
        job_size: int,
        outputs: Sequence[Argument],
        inputs: Sequence[Argument],
        status: Status = Status.OK,
    ) -> None:
        """Make the operation's one long call, whose blocking form has a job of its own."""
        (name,) = self.operation.long_calls
        if self.operation.in_steps:
            self.in_steps(name, Aligned(job_size), outputs, inputs, status)
        else:
            self.expect(name, *outputs, *inputs, status=status)

    def on_context(
        self,
        name: str,
        context: bytearray,
        outputs: Sequence[Argument],
        inputs: Sequence[Argument],
        status: Status = Status.OK,
    ) -> None:
        """Make a long call whose two forms both take a context."""
        if self.operation.in_steps:
            self.in_steps(name, context, outputs, inputs, status)
        else:
            self.expect(name, context, *outputs, *inputs, status=status)
