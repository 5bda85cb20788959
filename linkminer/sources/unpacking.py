"""Gzipped files and pipes, made into plain files that can be read twice."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedIOBase
from pathlib import Path
from typing import BinaryIO

from linkminer.errors import SourceError
from linkminer.sources import limits

_GZIP = b"\x1f\x8b"


@contextmanager
def plain_file(stream: BinaryIO, path: Path | None, name: str, *, may_be_stray: bool = False) -> Iterator[Path]:
    """`path` itself, or a temporary file with what the stream holds."""
    is_file = path is not None and path.is_file()
    if path and is_file and (stream.read(2) != _GZIP or (may_be_stray and name.lower().endswith((".tgz", ".tar.gz")))):
        yield path
        return
    import gzip
    import tempfile

    with tempfile.TemporaryDirectory(prefix="linkminer-") as folder:
        plain = Path(folder, "plain")
        if not (path and is_file):
            _copy(stream, plain, limits.FILE_BYTES, f"{name} is over the limit of {limits.FILE_BYTES >> 30} GiB")
            with plain.open("rb") as spooled, plain_file(spooled, plain, name) as unpacked:
                yield unpacked
            return
        most = min(limits.FILE_BYTES, max(limits.ALWAYS_UNPACKED_BYTES, path.stat().st_size * limits.UNPACKING_RATIO))
        try:
            with gzip.open(path) as packed:
                _copy(packed, plain, most, f"{name} unpacks to more than its limit of {most >> 20:,} MiB")
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise SourceError(f"{name} is a damaged or cut gzip file ({error}). Copy or export it again.") from None
        yield plain


def _copy(stream: BinaryIO | BufferedIOBase, target: Path, most: int, refusal: str) -> None:
    with target.open("wb") as file:
        while chunk := stream.read(limits.MIB):
            if file.tell() + file.write(chunk) > most:
                raise SourceError(f"{refusal}. If it is a real archive, split it into plain files.")
