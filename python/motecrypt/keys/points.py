"""Public keys given as a point alone: uncompressed, compressed, or X and Y with no prefix."""

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric import ec

from motecrypt.errors import UserError
from motecrypt.keys.key import Found, MismatchError, adopt
from motecrypt.keys.named_curves import DEFAULT, NAMED_CURVES, SUPPORTED, NamedCurve


def load_point(curve: NamedCurve, data: bytes) -> ec.EllipticCurvePublicKey | None:
    prefixed = b"\4" + data if len(data) == 2 * curve.width else data
    try:
        return ec.EllipticCurvePublicKey.from_encoded_point(curve.openssl, prefixed)
    except (ValueError, UnsupportedAlgorithm):
        return None


def reverse_halves(data: bytes) -> bytes:
    middle = len(data) // 2
    return data[:middle][::-1] + data[middle:][::-1]


def _is_reversed(curve: NamedCurve, data: bytes) -> bool:
    size = 2 * curve.width
    if len(data) not in (size, size + 1):
        return False
    orders = (reverse_halves(data[-size:]), data[-size:][::-1], data[::-1])
    return any(load_point(curve, order) for order in orders)


def find_point(data: bytes) -> Found | None:
    """Return the key, if data is a point of a known curve in either byte order."""
    for curve in NAMED_CURVES:
        # Half of all X coordinates fit any curve, so only both coordinates identify one.
        if (curve is DEFAULT or len(data) >= 2 * curve.width) and (
            public := load_point(curve, data)
        ):
            return Found(adopt(public, data))
    if any(_is_reversed(curve, data) for curve in SUPPORTED.values()):
        cause = "reversed bytes: the key's coordinates are little-endian"
        return Found(MismatchError(f"{cause}: write X and then Y, high byte first"))
    return None


def why_not_a_point(data: bytes) -> UserError | None:
    """Explain bytes that have the size of a key, and that find_point has refused."""
    width, label = DEFAULT.width, DEFAULT.label
    if len(data) == width:
        return UserError(
            f"{width} bytes are ambiguous (a private key, an X coordinate, a hash or an Ed25519 "
            f"key): give --raw-private if they are a {label} private key"
        )
    if len(data) in (width + 1, 2 * width, 2 * width + 1):
        return UserError(
            f"the {len(data)} bytes are not a point on {label}: copy the key again, "
            "and check its curve and the arguments' order"
        )
    return None
