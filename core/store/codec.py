"""Encodes all stored text, models and jobs: a version, flags, a checksum, then the payload."""

import contextlib
import os
import struct
import zlib
from typing import Any, overload

import msgspec

from core.errors import Refusal

FORMAT = 3
_HEADER = struct.Struct(">BBI")
_COMPRESSED, _ENCRYPTED = 1, 2
_NONCE = 12  # bytes


class Damaged(Refusal):
    def __init__(self) -> None:
        super().__init__("Something that I stored is damaged. The operator should check the disk that Redis uses.")


class Locked(Refusal):
    def __init__(self, has_key: bool) -> None:
        state = "is not the key" if has_key else "is not set, but there is a key"
        super().__init__(
            f"BRAY_ENCRYPTION_KEY {state} that this data was encrypted with. Nothing has been changed. "
            "The operator must set the same key for the bot and every worker. To change it, see: bray rekey --help"
        )


def check_format(found: int) -> None:
    if found > FORMAT:
        raise Refusal(
            f"This data is in format {found}, from a newer Bray; this one reads up to {FORMAT}, "
            "and has changed nothing. Upgrade Bray."
        )


def is_encrypted(stored: bytes) -> bool:
    return len(stored) >= _HEADER.size and bool(stored[1] & _ENCRYPTED)


class Codec:
    """Encodes and decodes stored values. With a key it encrypts with AES-256-GCM, and still reads plain values."""

    def __init__(self, key: bytes | None = None, old_key: bytes | None = None) -> None:
        """`old_key` is used only to decrypt."""
        self.key = key
        if key:
            from cryptography.hazmat.primitives.ciphers.aead import AESGCM  # 50 ms that most launches can skip

            self._ciphers = [AESGCM(one) for one in (key, old_key) if one]

    def encode(self, payload: bytes | memoryview, compress: bool = False) -> bytes:
        return self._wrap(zlib.compress(payload, 1), _COMPRESSED) if compress else self._wrap(payload, 0)

    def decode(self, stored: bytes) -> bytes | memoryview:
        payload, flags = self._unwrap(stored)
        return zlib.decompress(payload) if flags & _COMPRESSED else payload

    def recode(self, stored: bytes) -> bytes:
        """Re-encode a stored value with this codec's key and format version."""
        return self._wrap(*self._unwrap(stored))

    def dump(self, value: object) -> bytes:
        return self.encode(msgspec.json.encode(value))

    @overload
    def load[T](self, stored: bytes, kind: type[T]) -> T: ...
    @overload
    def load(self, stored: bytes, kind: Any) -> Any: ...
    def load(self, stored: bytes, kind: Any) -> Any:
        return msgspec.json.decode(self.decode(stored), type=kind)

    def load_or_none(self, stored: bytes, kind: Any) -> Any:
        """Like `load`, but None for a damaged value, which must not hold up an erasure."""
        try:
            return self.load(stored, kind)
        except Damaged:
            return None

    def _wrap(self, payload: bytes | memoryview, flags: int) -> bytes:
        if self.key:
            flags, nonce = flags | _ENCRYPTED, os.urandom(_NONCE)
            payload = nonce + self._ciphers[0].encrypt(nonce, payload, bytes([flags]))
        return _HEADER.pack(FORMAT, flags, zlib.crc32(payload)) + payload

    def _unwrap(self, stored: bytes) -> tuple[bytes | memoryview, int]:
        if len(stored) < _HEADER.size:
            raise Damaged
        version, flags, checksum = _HEADER.unpack_from(stored)
        payload = memoryview(stored)[_HEADER.size :]
        if zlib.crc32(payload) != checksum:
            raise Damaged
        check_format(version)
        if not flags & _ENCRYPTED:
            return payload, flags
        if not self.key:
            raise Locked(has_key=False)
        from cryptography.exceptions import InvalidTag

        for cipher in self._ciphers:
            with contextlib.suppress(InvalidTag):
                return cipher.decrypt(payload[:_NONCE], payload[_NONCE:], bytes([flags])), flags & ~_ENCRYPTED
        raise Locked(has_key=True)  # the checksum matched, so the key is wrong, not the data
