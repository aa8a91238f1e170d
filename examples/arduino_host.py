"""The host's side of the ChallengeResponse and KeyAgreement sketches.

It needs the Python packages cryptography and pyserial.
"""

import argparse
import hashlib
import secrets
import sys
import time
from pathlib import Path

import serial
from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat, load_pem_public_key

CURVE = ec.SECP256R1()
LONGEST_LINE = 256
LONGEST_KEY_FILE = 4096


class MistakeError(Exception):
    """The message names the cause and the remedy."""


class Board:
    def __init__(self, port: str) -> None:
        self._port = serial.Serial(port, 115200, timeout=3)
        self._port.read_until(b"ready\r\n", LONGEST_LINE)  # Opening the port resets an Uno.

    def ask(self, command: str, argument: bytes = b"") -> bytes:
        self._port.write(f"{command} {argument.hex()}\n".encode())
        deadline = time.monotonic() + 15
        while time.monotonic() < deadline:
            line = self._port.read_until(b"\n", LONGEST_LINE).decode(errors="replace")
            word, _, rest = line.strip().partition(" ")
            if word == "ok":
                return bytes.fromhex(rest)
            if word == "error":
                raise MistakeError(f"the board says {rest!r}")
        raise MistakeError("the board does not reply: check the port, and upload a sketch")


def provision(board: Board) -> bytes:
    """Give the board a new private key, keep no copy, and return its public key."""
    private = ec.generate_private_key(CURVE).private_numbers().private_value
    return board.ask("provision", private.to_bytes(32, "big"))


def challenge(board: Board, key: ec.EllipticCurvePublicKey) -> None:
    nonce = secrets.token_bytes(32)
    key.verify(board.ask("sign", nonce), b"motecrypt challenge 1:" + nonce, ec.ECDSA(SHA256()))


def agree(board: Board, key: ec.EllipticCurvePublicKey) -> bytes:
    """Return the session key."""
    own = ec.generate_private_key(CURVE)
    point = own.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    derived = HKDF(SHA256(), 64, point, b"motecrypt session 1").derive(own.exchange(ec.ECDH(), key))
    if not secrets.compare_digest(board.ask("agree", point), derived[32:]):
        raise InvalidSignature
    return derived[:32]


def read_key(path: Path) -> ec.EllipticCurvePublicKey:
    try:
        with path.open("rb") as file:
            key = load_pem_public_key(file.read(LONGEST_KEY_FILE))
    except (ValueError, UnsupportedAlgorithm):
        key = None
    if not isinstance(key, ec.EllipticCurvePublicKey) or key.curve.name != CURVE.name:
        raise MistakeError(f"{path} is not a P-256 public key: save the output of the key command")
    return key


def obey(arguments: argparse.Namespace) -> None:
    if arguments.command in ("provision", "key"):
        board = Board(arguments.port)
        point = provision(board) if arguments.command == "provision" else board.ask("key")
        key = ec.EllipticCurvePublicKey.from_encoded_point(CURVE, point)
        print(key.public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo).decode(), end="")
    elif arguments.command == "challenge":
        key = read_key(arguments.key)
        challenge(Board(arguments.port), key)
        print("The board holds the key.")
    else:
        key = read_key(arguments.key)
        session_key = agree(Board(arguments.port), key)
        print(f"Agreed a session key, with hash {hashlib.sha256(session_key).hexdigest()[:16]}.")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("port", help="the board's serial port")
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("provision", help="give the board its key, and print the public key")
    commands.add_parser("key", help="print the public key")
    for name, job in (("challenge", "check that the board holds a key"), ("agree", "run ECDH")):
        commands.add_parser(name, help=job).add_argument("key", type=Path, help="its public key")
    try:
        obey(parser.parse_args())
    except InvalidSignature:
        print("The board does not hold this key.", file=sys.stderr)
        return 1
    except (MistakeError, OSError, ValueError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
