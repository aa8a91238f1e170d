"""Every operation on secrets by name, and the groups that --only takes."""

from dataclasses import replace
from functools import cache

from motecrypt.curves import ALL_CURVES
from motecrypt.errors import UserError
from motecrypt.generate.calls import PROFILES
from motecrypt.timing import curve_operations, rsa_operations, symmetric_operations
from motecrypt.timing.trial import Operation

VERILOG = "verilog"
"""Stands for a CPU in select: any of our cores in Verilator."""

_STEPS = "_steps"

_ALL_ON_8051 = (
    *(f"secp160r1.{name}" for name in ("keygen", "public_key", "ecdh", "sign")),
    *("secp160r1.elgamal_extract", "b163.keygen", "rsa1024.encrypt_oaep"),
    *(f"aes128.{name}" for name in ("encrypt", "decrypt", "ctr", "ccm_encrypt", "ccm_decrypt")),
    *("sha1", "sha256", "sha384", "hmac_sha256", "hkdf_sha256", "drbg", "flash_read", "wipe"),
)

_ALL_IN_VERILOG = tuple(
    f"{curve}.{name}"
    for curve in ("secp160r1", "p192", "p224", "p256")
    for name in ("ecdh", "sign")
)


def _is_hardened(operation: Operation) -> bool:
    return any("_hardened_" in name for name in operation.symbols)


@cache
def catalogue(profile: str) -> dict[str, Operation]:
    """The fast profile's functions serve where the small one has none."""
    if profile not in PROFILES:
        raise UserError(f"unknown profile {profile!r}: choose from {', '.join(PROFILES)}")
    blocking = [
        *(each for curve in ALL_CURVES for each in curve_operations.operations_of(curve, profile)),
        *(each for n in rsa_operations.SIZES for each in rsa_operations.operations_of(n, profile)),
        *symmetric_operations.OPERATIONS,
    ]
    if profile == "hardened":
        blocking = list(filter(_is_hardened, blocking))
    in_steps = [
        replace(each, name=each.name + _STEPS, in_steps=True)
        for each in blocking
        if each.long_calls
    ]
    return {operation.name: operation for operation in (*blocking, *in_steps)}


def _family(operation: Operation) -> str:
    return operation.name.partition(".")[0]


def _is_in_all(operation: Operation, cpu: str) -> bool:
    if cpu == "mcs51":
        return operation.name in _ALL_ON_8051
    if cpu == VERILOG:
        return operation.name in _ALL_IN_VERILOG
    if operation.in_steps:
        return _family(operation) == "secp160r1" or _is_hardened(operation)
    symmetric = operation in symmetric_operations.OPERATIONS
    return symmetric or _family(operation) in ("p256", "b163", "rsa1024")


def select(name: str, profile: str, cpu: str) -> list[Operation]:
    """Return one operation, a family such as p384, or `all`.

    In the small profile, a group keeps to what differs from that.
    """
    known, fast = catalogue(profile), catalogue("fast")
    if name in known:
        return [known[name]]
    members = [
        operation
        for operation in known.values()
        if (_is_in_all(operation, cpu) if name == "all" else _family(operation) == name)
        if operation.one_path or cpu != VERILOG
    ]
    if not members:
        raise UserError(
            f"the {profile} profile has no operations for {name!r} here: give a name from "
            f"`motecrypt timing --profile {profile} --list`, or its part before the dot"
        )
    own = [each for each in members if each.symbols != fast[each.name].symbols]
    return own or members
