"""Bytes to text."""

import json


def text_of(data: bytes) -> str:
    """Decode UTF-8, -16 or -32, with or without a byte order mark. Raises UnicodeDecodeError."""
    return data.decode(json.detect_encoding(data))


def as_utf8(data: bytes) -> bytes:
    """The same, as plain UTF-8. Bytes that already look so are not copied or checked."""
    return data if json.detect_encoding(data) == "utf-8" else text_of(data).encode()
