"""Verifies a file's signature with the device library's own hash, parsers and arithmetic."""

from dataclasses import dataclass
from pathlib import Path

from motecrypt.api import Caller, CurveApi, Status, output_buffer
from motecrypt.errors import CheckError
from motecrypt.keys.diagnose import Attempt, explain
from motecrypt.keys.key import Key
from motecrypt.keys.named_curves import NAMED_CURVES
from motecrypt.keys.signatures import lenient_der, stream

_HASH_CONTEXT_SIZE = 512  # More than any of the library's hash contexts.


@dataclass(frozen=True)
class Match:
    form: str
    """How the signature was read: raw or DER."""
    key_needs_export: bool
    """The device's parser refuses the key in the encoding that its file has."""


def _hash_file(library: Caller, key: Key, path: Path) -> tuple[bytes, bytes]:
    """Return a file's digest and first bytes."""
    prefix = f"mote_{key.curve.hash.name}"
    context, digest = bytearray(_HASH_CONTEXT_SIZE), output_buffer(key.curve.hash.digest_size)
    library.call(f"{prefix}_init", context)
    head = stream(path, lambda data: library.call(f"{prefix}_update", context, data, len(data)))
    library.call(f"{prefix}_final", context, digest)
    return bytes(digest), head


def _import_key(api: CurveApi, key: Key, encoding: bytes) -> bytes | None:
    point = output_buffer(len(key.point))
    status = api.call("import_public_key", point, encoding, len(encoding))
    return bytes(point) if status == Status.OK else None


def _readings(api: CurveApi, signature: bytes) -> dict[str, bytes]:
    """Return r and s by form. Bytes that fit both forms get both, and verification decides."""
    raw = output_buffer(2 * api.curve.order_bytes)
    readings = {"raw": signature} if len(signature) == len(raw) else {}
    if api.call("signature_from_der", raw, signature, len(signature)) == Status.OK:
        readings["DER"] = bytes(raw)
    return readings


def _why_unreadable(key: Key, signature: bytes) -> str:
    halves = lenient_der(signature)
    width = max(map(len, halves)) if halves else len(signature) // 2
    if halves and width <= key.curve.width:
        return (
            "loose DER: the device refuses padding, trailing bytes and a missing sign byte: "
            "encode the signature again, in strict DER or as raw r and s"
        )
    fitting = [curve.label for curve in NAMED_CURVES if 0 <= curve.width - width <= 1]
    return (
        f"wrong curve: the signature has {width}-byte numbers"
        f"{f', as on {fitting[0]}' if fitting else ''}, but the key is on {key.curve.label}: "
        "sign with this key's private half"
    )


def check_signature(library: Caller, key: Key, file: Path, signature: bytes) -> Match:
    """Raise a CheckError that says why, unless the device would accept the signature."""
    api = CurveApi(library, key.curve.parameters)
    digest, head = _hash_file(library, key, file)
    imported = _import_key(api, key, key.encoding or key.point)
    point = imported or _import_key(api, key, key.point)
    if point != key.point:
        raise CheckError("the library and OpenSSL read the key differently: reinstall motecrypt")
    readings = _readings(api, signature)
    if not readings:
        raise CheckError(_why_unreadable(key, signature))
    for form, raw in readings.items():
        if api.verify(raw, point, digest) == Status.OK:
            return Match(form, key_needs_export=imported is None)
    raise CheckError(explain(Attempt(api, key, file, head, digest), list(readings.values())))
