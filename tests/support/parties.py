"""Other implementations of P-256, each with a key pair of its own and the same methods.

Signatures are DER or raw (r || s), and cover the SHA-256 of a message. Each party parses and
writes the encodings itself.
"""

import re
import subprocess
from pathlib import Path

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from motecrypt import reference
from motecrypt.simulate.process import LineProcess
from motecrypt.tools import run_tool, scratch_folder

# What RFC 5480 puts before an uncompressed P-256 point, and RFC 5915 around a private key.
SPKI_PREFIX = bytes.fromhex("3059301306072a8648ce3d020106082a8648ce3d030107034200")
SEC1_PREFIX = bytes.fromhex("30310201010420")
SEC1_SUFFIX = bytes.fromhex("a00a06082a8648ce3d030107")


class OpenSsl:
    """The openssl program."""

    signature_formats = ("der",)

    def __init__(self, private):
        self.folder = scratch_folder()
        self.key = self._file("key", SEC1_PREFIX + private + SEC1_SUFFIX)

    def _file(self, name, contents):
        (self.folder / name).write_bytes(contents)
        return self.folder / name

    def public_keys(self):
        """Return the public key in every encoding that this party writes, SPKI first."""
        options = ("-inform", "DER", "-in", self.key, "-pubout", "-outform", "DER", "-conv_form")
        spki = run_tool("openssl", "ec", *options, "uncompressed")[1]
        return [spki, run_tool("openssl", "ec", *options, "compressed")[1][len(SPKI_PREFIX) :]]

    def secret(self, point):
        peer = ("-peerform", "DER", "-peerkey", self._file("peer", spki_of(point)))
        own = ("-keyform", "DER", "-inkey", self.key)
        return run_tool("openssl", "pkeyutl", "-derive", *own, *peer)[1]

    def sign(self, form, message):
        options = ("-keyform", "DER", "-sign", self.key, self._file("message", message))
        return run_tool("openssl", "dgst", "-sha256", *options)[1]

    def verifies(self, form, point, message, signature):
        key = ("-keyform", "DER", "-verify", self._file("peer", spki_of(point)))
        files = ("-signature", self._file("signature", signature), self._file("message", message))
        return run_tool("openssl", "dgst", "-sha256", *key, *files, check=False)[0] == 0


def spki_of(point):
    """Wrap a compressed or uncompressed point."""
    head = bytes([0x30, 24 + len(point)]) + SPKI_PREFIX[2:-2]
    return head + bytes([1 + len(point), 0]) + point


class Cryptography:
    """Python's cryptography package."""

    signature_formats = ("der", "raw")
    _SCHEME = ec.ECDSA(hashes.SHA256())

    def __init__(self, private):
        self.key = ec.derive_private_key(int.from_bytes(private, "big"), ec.SECP256R1())

    def public_keys(self):
        encoding, form = serialization.Encoding, serialization.PublicFormat
        kinds = [
            (encoding.DER, form.SubjectPublicKeyInfo),
            (encoding.X962, form.UncompressedPoint),
            (encoding.X962, form.CompressedPoint),
        ]
        return [self.key.public_key().public_bytes(*kind) for kind in kinds]

    def secret(self, point):
        return self.key.exchange(ec.ECDH(), reference.load_public(point))

    def sign(self, form, message):
        der = self.key.sign(message, self._SCHEME)
        return der if form == "der" else reference.signature_from_der(der)

    def verifies(self, form, point, message, signature):
        der = signature if form == "der" else reference.signature_to_der(signature)
        try:
            reference.load_public(point).verify(der, message, self._SCHEME)
        except InvalidSignature:
            return False
        return True


class Program:
    """A party in tests/interop/, which answers a line of hexadecimal words with another."""

    def __init__(self, process, signature_formats, private):
        self.process, self.signature_formats = process, signature_formats
        self._ask("load", private, reference.public_key(private))

    def _ask(self, command, *arguments):
        reply = self.process.ask(command, *(f"x{argument.hex()}" for argument in arguments))
        return [bytes.fromhex(word) for word in reply.split()]

    def public_keys(self):
        return self._ask("public")

    def secret(self, point):
        return self._ask("secret", point)[0]

    def sign(self, form, message):
        return self._ask(f"sign-{form}", message)[0]

    def verifies(self, form, point, message, signature):
        return self._ask(f"verify-{form}", point, message, signature) == [b"\x01"]


def start_program(program, file):
    return LineProcess(program, Path(__file__).parents[1] / "interop" / file)


def major_version(program):
    """Return 0 for a program that is not installed."""
    try:
        output = subprocess.run([program, "--version"], capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        return 0
    return int(re.search(rb"\d+", output)[0])
