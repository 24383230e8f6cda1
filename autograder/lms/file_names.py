"""How Canvas and Moodle name what they hand over."""

import re

# The leftmost match counts, so that a student's own file name cannot pass for someone else's.
LMS_NAME = re.compile(
    r"""(?P<anonymous>(LATE_)?anon_.*)
    | (?P<name>.*?)_(
        (?P<late>LATE_)?(?P<canvas>[1-9]\d*)_((?P<attachment>[1-9]\d*)_(?P<file>.+)|(text|link)\.html)
        | ((?P<participant>\d+)_)?assignsubmission_[a-z]+_?(?P<flat>.*)
    )""",
    re.VERBOSE | re.DOTALL,
)


def without_number(file: str) -> str:
    """Remove the number that Canvas adds to the name of a file that is sent again."""
    return re.sub(r"-\d+(?=\.\w+$)", "", file)


def unnumbered(file: str) -> str:
    """Return a name that is the same for every attempt at a file: no number, and no letter case."""
    return without_number(file).casefold()
