"""Time a lesson's first cell in a new kernel, imports included."""

import json
import os
import tempfile
import time
from pathlib import Path
from statistics import median

from jupyter_client.manager import run_kernel

from autograder.demo.answers import hand_in
from forestlab.notebook.outline import lesson_called, released

ROUNDS = 5
EXPERIMENTS = [  # added to every earlier notebook
    "best = 0\nfor seed in range(10**9):\n    best = max(best, seed % 7)",
    "import numpy as np\nbig = np.random.rand(4000, 4000)\nnp.linalg.svd(big)",
    "import time\ntime.sleep(60)",
    "import matplotlib.pyplot as plt\nplt.plot(range(9))\nplt.savefig('plot.png')\nplt.show()",
    "with open('results.txt', 'a') as file:\n    print(sum(range(10**10)), file=file)",
]


def seconds(folder: Path, source: str, memory: str) -> float:
    with run_kernel(cwd=str(folder), env=os.environ | {"JUPYTER_DATA_DIR": memory}) as kernel:
        kernel.execute_interactive("pass")
        said: list[object] = []
        start = time.perf_counter()
        kernel.execute_interactive(source, output_hook=said.append)
        taken = time.perf_counter() - start
    assert "✓ Loaded your own" in str(said), said
    return taken


def main() -> None:
    print(f"Seconds, the median of {ROUNDS}.\n{'lesson':16}{'earlier work':18}first time   again")
    for lesson in map(lesson_called, ["02_splits", "06_reflections", "08_boosting"]):
        source = next(cell.source for cell in released(lesson) if cell.id == "setup")
        for work, added in ("finished", []), ("with experiments", EXPERIMENTS):
            with tempfile.TemporaryDirectory() as scratch:
                hand_in(folder := Path(scratch, lesson.unit), lesson.unit)
                for path in folder.iterdir():
                    notebook = json.loads(path.read_bytes())
                    notebook["cells"] += [{"cell_type": "code", "source": one} for one in added]
                    path.write_text(json.dumps(notebook))
                memories = [f"{scratch}/memory{number}" for number in range(ROUNDS)]
                first, again = (
                    median(seconds(folder, source, memory) for memory in memories) for _ in range(2)
                )
            print(f"{lesson.name:16}{work:18}{first:10.2f}{again:8.2f}", flush=True)
