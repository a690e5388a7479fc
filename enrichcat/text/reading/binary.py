"""What to say of a file that is not text."""

import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE, BOM_UTF32_BE

MAGIC = b"\x89enrichcat\0\n"  # begins a saved corpus, and is not text in any usual encoding
HEAD = 8192  # bytes that tell a file's kind
DOCUMENTS = (b"%PDF-", b"{\\rtf", b"%!PS")  # these may well decode as text
ARCHIVES = ("zip", "tar", "rar", "7z", "gz", "bz2", "xz", "zst", "lz", "lz4", "Z")


def complaint(head: bytes) -> str | None:
    """What a file that begins so is, unless it may be text in another encoding."""
    from filetype import guess_extension

    if head.startswith(MAGIC):
        return "a saved corpus: name it as a source itself (Corpus.load in Python)"
    if head.startswith((BOM_UTF16_LE, BOM_UTF16_BE, BOM_UTF32_BE)):
        return None
    if (kind := guess_extension(head)) in ARCHIVES:
        return f"a {kind} archive: unpack it, and name its files or their folder"
    is_binary = re.search(rb"[\1-\6]|\0\0", head) is not None
    if kind and (is_binary or head.startswith(DOCUMENTS)):
        return f"a binary file ({kind.upper()}), not text: export its text first"
    return "a binary file, not text" if is_binary else None
