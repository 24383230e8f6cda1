"""Write files whole, and tell whether content has changed."""

import hashlib
from pathlib import Path


def digest(*things: object) -> str:
    return hashlib.sha256(repr(things).encode(errors="replace")).hexdigest()


def write_whole(target: Path, content: bytes) -> None:
    """Write to a temporary file and rename it, so that a full disk leaves no half notebook."""
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f".{target.name}.partial")
    try:
        partial.write_bytes(content)
        partial.replace(target)
    except OSError as error:
        error.filename = str(target)
        raise
