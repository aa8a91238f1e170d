"""A key that the library can use, and the reasons why another is refused."""

from dataclasses import dataclass, field

from cryptography.hazmat.primitives.asymmetric import ec, ed448, ed25519, rsa, x448, x25519

from motecrypt.errors import UserError
from motecrypt.keys.named_curves import SUPPORTED, NamedCurve, find_curve
from motecrypt.reference import point_bytes

_REMEDY = f"use a {' or '.join(c.label for c in SUPPORTED.values())} key, as `key new` makes"
_OTHER_KINDS = {
    "RSA": (rsa.RSAPublicKey, rsa.RSAPrivateKey),
    "Ed25519": (ed25519.Ed25519PublicKey, ed25519.Ed25519PrivateKey),
    "Ed448": (ed448.Ed448PublicKey, ed448.Ed448PrivateKey),
    "X25519": (x25519.X25519PublicKey, x25519.X25519PrivateKey),
    "X448": (x448.X448PublicKey, x448.X448PrivateKey),
}


class MismatchError(UserError):
    """A real key that the device would refuse. For `check` that is a verdict, not a mistake."""


@dataclass(frozen=True)
class Key:
    curve: NamedCurve
    point: bytes
    """The uncompressed public key."""
    private: ec.EllipticCurvePrivateKey | None = field(default=None, compare=False)
    encoding: bytes | None = field(default=None, compare=False)
    """The point or SubjectPublicKeyInfo as the file has it, which a device could import."""

    @property
    def public(self) -> ec.EllipticCurvePublicKey:
        return ec.EllipticCurvePublicKey.from_encoded_point(self.curve.openssl, self.point)

    def require_private(self) -> ec.EllipticCurvePrivateKey:
        if self.private is None:
            raise UserError("the key file holds only a public key: give the private one")
        return self.private


@dataclass(frozen=True)
class Found:
    """One key of a file. An unusable one is an error only if it is the one that is chosen."""

    key: Key | UserError
    private: bool = False
    in_certificate: bool = False


def wrong_curve(name: str) -> MismatchError:
    label = curve.label if (curve := find_curve(name)) else name
    return MismatchError(f"wrong curve: the key is on {label}, which the library lacks: {_REMEDY}")


def wrong_kind(name: str) -> UserError:
    return UserError(f"the key's type is {name}, which the library lacks: {_REMEDY}")


def adopt(loaded: object, encoding: bytes | None = None) -> Key | UserError:
    """Convert any key of the cryptography package."""
    if not isinstance(loaded, ec.EllipticCurvePrivateKey | ec.EllipticCurvePublicKey):
        kinds = (name for name, types in _OTHER_KINDS.items() if isinstance(loaded, types))
        return wrong_kind(next(kinds, type(loaded).__name__.removesuffix("Key")))
    curve = find_curve(loaded.curve.name)
    if curve is None or not curve.supported:
        return wrong_curve(loaded.curve.name)
    if isinstance(loaded, ec.EllipticCurvePublicKey):
        return Key(curve, point_bytes(loaded), encoding=encoding)
    key = from_scalar(curve, loaded.private_numbers().private_value)
    if key.point != point_bytes(loaded.public_key()):
        raise UserError("the key is damaged, since its two halves differ: restore the file")
    return key


def from_scalar(curve: NamedCurve, scalar: int) -> Key:
    if not 0 < scalar < curve.parameters.n:
        raise UserError(f"the private key is 0 or too large for {curve.label}: check its source")
    private = ec.derive_private_key(scalar, curve.openssl)
    return Key(curve, point_bytes(private.public_key()), private)


def new_key(curve: NamedCurve) -> Key:
    private = ec.generate_private_key(curve.openssl)
    return Key(curve, point_bytes(private.public_key()), private)
