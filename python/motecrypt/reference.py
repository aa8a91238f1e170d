"""The independent reference: OpenSSL, through the cryptography package."""

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, utils
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

_CURVE = ec.SECP256R1()
_HASHES = {
    h.digest_size: h for h in (hashes.SHA1(), hashes.SHA256(), hashes.SHA384(), hashes.SHA512())
}


def _private(key: bytes) -> ec.EllipticCurvePrivateKey:
    return ec.derive_private_key(int.from_bytes(key, "big"), _CURVE)


def load_public(key: bytes) -> ec.EllipticCurvePublicKey:
    return ec.EllipticCurvePublicKey.from_encoded_point(_CURVE, key)


def point_bytes(key: ec.EllipticCurvePublicKey) -> bytes:
    return key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)


def signature_from_der(der: bytes) -> bytes:
    return b"".join(half.to_bytes(32, "big") for half in utils.decode_dss_signature(der))


def signature_to_der(signature: bytes) -> bytes:
    r, s = (int.from_bytes(half, "big") for half in (signature[:32], signature[32:]))
    return utils.encode_dss_signature(r, s)


def public_key(private: bytes) -> bytes:
    return point_bytes(_private(private).public_key())


def ecdh(private: bytes, peer: bytes) -> bytes:
    return _private(private).exchange(ec.ECDH(), load_public(peer))


def sign(private: bytes, digest: bytes) -> bytes:
    """Sign by RFC 6979, with the hash whose digests have this length."""
    scheme = ec.ECDSA(utils.Prehashed(_HASHES[len(digest)]), deterministic_signing=True)
    return signature_from_der(_private(private).sign(digest, scheme))


def verifies(signature: bytes, public: bytes, digest: bytes) -> bool:
    scheme = ec.ECDSA(utils.Prehashed(_HASHES[len(digest)]))
    try:
        load_public(public).verify(signature_to_der(signature), digest, scheme)
    except InvalidSignature:
        return False
    return True
