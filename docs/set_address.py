"""Point the README's Binder link at the repository's public address: `make address URL=...`."""

import re
import sys
from pathlib import Path

GITHUB = r"(?:https://github\.com/)?([A-Za-z0-9][A-Za-z0-9-]*/(?!\.+(?:/|$))[\w.-]+?)(?:\.git)?/?"
LINK = r"(?m)^(\[binder\]: https://mybinder\.org/v2/gh/)[^/]+/[^/]+"


def set_address(readme: Path, address: str) -> None:
    if not (match := re.fullmatch(GITHUB, address, re.ASCII)):
        sys.exit(f"{address!r} is not an address like https://github.com/OWNER/REPOSITORY.")
    text, links = re.subn(LINK, rf"\g<1>{match[1]}", readme.read_text("utf-8"))
    if links != 1:
        sys.exit(f"{readme} should hold one line that starts with [binder]:, and holds {links}.")
    readme.write_text(text, "utf-8")
    print(f"The Binder link in {readme} now launches {match[1]}.")


if __name__ == "__main__":
    set_address(Path("README.md"), " ".join(sys.argv[1:]))
