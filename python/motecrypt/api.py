"""The device library's public calls, for Python, on anything that can call a C function."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Protocol

from motecrypt.curves import Curve


class Status(IntEnum):
    OK = 0
    AGAIN = 0x0F
    BAD_SIGNATURE = 0x33
    BAD_PUBLIC_KEY = 0x3C
    BAD_PRIVATE_KEY = 0x55
    BAD_ENCODING = 0x5A
    BAD_ARGUMENT = 0x66
    RNG_FAILED = 0x69
    FAULT = 0x96


@dataclass(frozen=True, eq=False)
class TapeRng:
    """The RNG of simulate/tape_rng.c. It repeats 1 to 128 bytes, and fails after some calls."""

    tape: bytes
    calls: int = 255

    def encode(self) -> bytes:
        if not 1 <= len(self.tape) <= 128:
            raise ValueError("a tape holds 1 to 128 bytes")
        return bytes([self.calls, len(self.tape) - 1, 0]) + self.tape


Argument = int | bytes | bytearray | TapeRng | None
"""bytes is an input, a bytearray is also an output, and None is a null pointer."""


class Caller(Protocol):
    def call(self, name: str, *arguments: Argument) -> int: ...


OPERATIONS = ("keygen", "public_key", "ecdh", "sign", "verify")
"""The calls that also have a step form."""


def output_buffer(size: int) -> bytearray:
    """Return a buffer that shows whether it was written."""
    return bytearray(b"\xee" * size)


def function_names(curve: Curve) -> list[str]:
    """Return every public function of a curve."""
    forms = [f"{operation}{form}" for operation in OPERATIONS for form in ("", "_start", "_step")]
    return [f"mote_{curve.name}_{name}" for name in (*forms, "check_public_key")]


@dataclass(frozen=True)
class CurveApi:
    """One curve's blocking calls. Each returns its status, and then its outputs."""

    caller: Caller
    curve: Curve

    def call(self, name: str, *arguments: Argument) -> Status:
        return Status(self.caller.call(f"mote_{self.curve.name}_{name}", *arguments))

    def _with_output(self, name: str, size: int, *inputs: Argument) -> tuple[Status, bytes]:
        output = output_buffer(size)
        return self.call(name, output, *inputs), bytes(output)

    def keygen(self, rng: TapeRng | None) -> tuple[Status, bytes, bytes]:
        private = output_buffer(self.curve.order_bytes)
        public = output_buffer(1 + 2 * self.curve.field_bytes)
        return self.call("keygen", private, public, rng), bytes(private), bytes(public)

    def public_key(self, private: bytes, rng: TapeRng | None = None) -> tuple[Status, bytes]:
        return self._with_output("public_key", 1 + 2 * self.curve.field_bytes, private, rng)

    def check_public_key(self, public: bytes) -> Status:
        return self.call("check_public_key", public)

    def ecdh(self, private: bytes, peer: bytes, rng: TapeRng | None = None) -> tuple[Status, bytes]:
        return self._with_output("ecdh", self.curve.field_bytes, private, peer, rng)

    def sign(
        self, private: bytes, digest: bytes, rng: TapeRng | None = None
    ) -> tuple[Status, bytes]:
        size = 2 * self.curve.order_bytes
        return self._with_output("sign", size, private, digest, len(digest), rng)

    def verify(self, signature: bytes, public: bytes, digest: bytes) -> Status:
        return self.call("verify", signature, public, digest, len(digest))
