"""Write a file so that it is never found half written."""

from pathlib import Path


def write_whole(target: Path, content: bytes) -> None:
    # In two steps, so that a full disk leaves no half notebook to be taken for their work.
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f".{target.name}.partial")
    try:
        partial.write_bytes(content)
        partial.replace(target)
    except OSError as error:
        error.filename = str(target)
        raise
