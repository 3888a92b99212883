"""Bytes to text."""

import charset_normalizer

from citcc.errors import InputError

ENCODINGS = ["utf_8", "gb18030", "utf_16", "big5"]


def find_encoding(data: bytes) -> str | None:
    """The encoding of `data`, or None if its bytes are valid in none of `ENCODINGS`."""
    match = charset_normalizer.from_bytes(
        data, cp_isolation=ENCODINGS, threshold=1.0, preemptive_behaviour=False
    ).best()
    return None if match is None else match.encoding


def decode_text(data: bytes, source: str) -> str:
    """The text of a small file that a person saved, such as settings or a catalogue."""
    encoding = find_encoding(data)
    if encoding is None:
        raise InputError(
            f"{source} is not text in UTF-8, GB18030, UTF-16 or Big5; save it as UTF-8"
        )
    return data.decode(encoding).removeprefix("\ufeff")
