"""How key files name curves. One is supported once motecrypt.curves has an entry of its name."""

from dataclasses import dataclass

from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec

from motecrypt.curves import CURVES, Curve


@dataclass(frozen=True, eq=False)
class NamedCurve:
    name: str
    """As in the library's functions."""
    label: str
    """As in messages and JWK."""
    openssl: ec.EllipticCurve
    hash: hashes.HashAlgorithm
    """What `sign` and `check` hash a file with."""

    @property
    def supported(self) -> bool:
        return any(curve.name == self.name for curve in CURVES)

    @property
    def parameters(self) -> Curve:
        """Needs a supported curve."""
        return next(curve for curve in CURVES if curve.name == self.name)

    @property
    def width(self) -> int:
        """The bytes of a coordinate, and on these curves of a scalar too."""
        return (self.openssl.key_size + 7) // 8


NAMED_CURVES = (
    NamedCurve("p256", "P-256", ec.SECP256R1(), hashes.SHA256()),
    NamedCurve("secp256k1", "secp256k1", ec.SECP256K1(), hashes.SHA256()),
    NamedCurve("brainpoolp256r1", "brainpoolP256r1", ec.BrainpoolP256R1(), hashes.SHA256()),
    NamedCurve("p192", "P-192", ec.SECP192R1(), hashes.SHA256()),
    NamedCurve("p224", "P-224", ec.SECP224R1(), hashes.SHA256()),
    NamedCurve("p384", "P-384", ec.SECP384R1(), hashes.SHA384()),
    NamedCurve("p521", "P-521", ec.SECP521R1(), hashes.SHA512()),
)
SUPPORTED = {curve.name: curve for curve in NAMED_CURVES if curve.supported}
DEFAULT = SUPPORTED["p256"]
"""Also the curve of a compressed point or a raw private key, whose bytes cannot tell."""


def find_curve(name: str) -> NamedCurve | None:
    """Return the curve that has this name in the library, in JWK or in OpenSSL."""
    for curve in NAMED_CURVES:
        if name.lower() in (curve.name, curve.label.lower(), curve.openssl.name.lower()):
            return curve
    return None
