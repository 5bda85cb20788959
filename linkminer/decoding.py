"""Bytes to text."""

import json


def text_of(data: bytes) -> str:
    """Decode UTF-8, -16 or -32, with or without a byte order mark. Raises UnicodeDecodeError."""
    return data.decode(json.detect_encoding(data))
