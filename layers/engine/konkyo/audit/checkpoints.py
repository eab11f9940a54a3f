"""Signed checkpoints and their key, in the C2SP formats tlog-checkpoint and signed-note."""

import re
from base64 import b64decode, b64encode
from contextlib import suppress
from hashlib import sha256
from typing import NamedTuple, Self

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from konkyo.audit.checks import Unproven
from konkyo.base.errors import BadInput
from konkyo.storage.protocols import Signer

ED25519 = b"\x01"
NOTE = re.compile(r"((\S+)\n([1-9][0-9]{0,17})\n([A-Za-z0-9+/]{43}=)\n)\n((?:— \S+ \S+\n)+)")
VERIFIER = re.compile(r"[^+\s]+\+[0-9a-f]{8}\+([A-Za-z0-9+/]{44})")


class Checkpoint(NamedTuple):
    size: int
    root: bytes


class PublicKey:
    """The log is named after its key, so a checkpoint that an auditor keeps also pins the key."""

    def __init__(self, raw: bytes) -> None:
        self._raw = raw
        self.origin = f"konkyo/{sha256(raw).hexdigest()[:32]}"
        self.id = sha256(f"{self.origin}\n".encode() + ED25519 + raw).digest()[:4]

    @classmethod
    def parse(cls, text: str) -> Self:
        if (found := VERIFIER.fullmatch(text.strip())) and str(key := cls(b64decode(found[1])[1:])) == found[0]:
            return key
        raise BadInput("This is not a public key as `konkyo audit public-key` prints it.")

    def __str__(self) -> str:
        return f"{self.origin}+{self.id.hex()}+{b64encode(ED25519 + self._raw).decode()}"

    def open(self, note: str) -> Checkpoint:
        """What a note states, if this key signed it. Other signatures, such as a witness's, are passed over."""
        if not (found := NOTE.fullmatch(note)):
            raise Unproven("the checkpoint is malformed")
        body, origin, size, root, signatures = found.groups()
        for _, name, encoded in map(str.split, signatures.splitlines()):
            with suppress(ValueError, InvalidSignature):
                signature = b64decode(encoded)[len(self.id) :]
                if origin == name == self.origin and b64encode(self.id + signature).decode() == encoded:
                    Ed25519PublicKey.from_public_bytes(self._raw).verify(signature, body.encode())
                    return Checkpoint(int(size), b64decode(root))
        raise Unproven("the checkpoint is not signed by this key")


def sign(signer: Signer, checkpoint: Checkpoint) -> str:
    key = PublicKey(signer.public_key())
    body = f"{key.origin}\n{checkpoint.size}\n{b64encode(checkpoint.root).decode()}\n"
    return f"{body}\n— {key.origin} {b64encode(key.id + signer.sign(body.encode())).decode()}\n"
