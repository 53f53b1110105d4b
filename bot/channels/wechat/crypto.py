"""WeChat's signatures, and the encryption of its safe mode."""

import base64
import hashlib
import hmac
import re
import secrets

from cryptography.hazmat.primitives import padding
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from model.errors import MenoError

# WeChat pads to 32 bytes, which is twice the cipher's block.
_PADDING = padding.PKCS7(256)
_RANDOM_BYTES = 16
_LENGTH_BYTES = 4


def signature(*parts: str) -> str:
    return hashlib.sha1("".join(sorted(parts)).encode()).hexdigest()


def is_signed(claimed: str, *parts: str) -> bool:
    return hmac.compare_digest(claimed.encode(), signature(*parts).encode())


class SafeMode:
    def __init__(self, aes_key: str, app_id: str) -> None:
        if not re.fullmatch("[A-Za-z0-9+/]{43}", aes_key):
            raise MenoError(
                "MENO_WECHAT_AES_KEY must be the account's EncodingAESKey, of 43 characters. "
                "Copy it from the Basic Configuration page."
            )
        key = base64.b64decode(f"{aes_key}=")
        self._cipher = Cipher(algorithms.AES(key), modes.CBC(key[:16]))
        self._app_id = app_id.encode()

    def encrypt(self, message: bytes, random: bytes | None = None) -> str:
        start = random or secrets.token_bytes(_RANDOM_BYTES)
        plain = start + len(message).to_bytes(_LENGTH_BYTES) + message + self._app_id
        padder, encryptor = _PADDING.padder(), self._cipher.encryptor()
        padded = padder.update(plain) + padder.finalize()
        return base64.b64encode(encryptor.update(padded) + encryptor.finalize()).decode()

    def decrypt(self, encrypted: str) -> bytes:
        """Raises ValueError unless it was made with this key, for this account."""
        unpadder, decryptor = _PADDING.unpadder(), self._cipher.decryptor()
        padded = decryptor.update(base64.b64decode(encrypted)) + decryptor.finalize()
        plain = (unpadder.update(padded) + unpadder.finalize())[_RANDOM_BYTES:]
        length, rest = int.from_bytes(plain[:_LENGTH_BYTES]), plain[_LENGTH_BYTES:]
        if rest[length:] != self._app_id:
            raise ValueError("The message is for another account.")
        return rest[:length]
