"""Run a learner's notebooks in IPython, and print as JSON what each interface says of them."""

import io
import json
import re
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

from IPython.core.interactiveshell import InteractiveShell

from forestlab.notebook.outline import LESSONS

SKIPPED = ("widgets.", "long ago", "progress()", "hand_in", "sklearn.tree")

shell = InteractiveShell.instance()
shell.enable_gui = lambda *_: None
shell.display_formatter.active_types = ["text/plain"]
sys.path.append("")


def run(source):
    with redirect_stdout(io.StringIO()) as said, redirect_stderr(io.StringIO()):
        shell.run_cell(source, store_history=True)
    return said.getvalue()


def restart():
    shell.reset()
    shell.compile.reset_compiler_flags()
    for name in [name for name in sys.modules if name.startswith("my_")]:
        del sys.modules[name]


def green(said):
    return set(re.findall(r"✓ (\w+) is right", said))


def main(unit):
    lessons = [lesson for lesson in LESSONS if lesson.unit == unit]
    live, doubts = set(), []
    for lesson in lessons:
        restart()
        said, last_check = "", ""
        for cell in json.loads(Path(lesson.file).read_bytes())["cells"]:
            source = "".join(cell["source"])
            if cell["cell_type"] != "code":
                last_check = ""
            elif not any(word in source for word in SKIPPED):
                said += run(source)
                said += run(last_check)  # as a learner would, after a cell just below a check
                last_check = source if source.startswith("check(") else last_check
        live |= green(said)
        doubts += re.findall(r"(?:This passes here|Not in the saved).*", said)
    restart()
    first_cell = run(f"from forestlab import *\ncarry_forward({lessons[-1].name!r})")
    loaded = re.search(r"Loaded your own (.*)\.", first_cell)
    said = {
        "live": sorted(live),
        "doubts": doubts,
        "next lesson": loaded[1].split(", ") if loaded else [],
        "first cell": first_cell,
        "progress": re.findall(r"✓ (\w+)", run("progress()")),
        "hand_in": run(f"hand_in({unit!r})"),
    }
    print(json.dumps(said))


main(sys.argv[1])
