"""The corpus of model-written answers, and a way to try one on top of right earlier pieces."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from forestlab import reference
from forestlab.guard import muted
from forestlab.notebooks import compile_visibly
from forestlab.outline import lesson_of

CORPUS = Path(__file__).parent / "corpus"


@dataclass(frozen=True)
class Answer:
    exercise: str
    name: str
    right: bool
    code: str

    def __str__(self):
        return f"{self.exercise}-{self.name}"


def corpus():
    for path in sorted(CORPUS.glob("*/*.toml")):
        codes = {}
        for entry in tomllib.loads(path.read_text(encoding="utf-8"))["answer"]:
            code = entry.get("code") or codes[entry["like"]]
            for old, new in entry.get("change", []):
                assert code.count(old) == 1, (path, entry["name"], old)
                code = code.replace(old, new)
            codes[entry["name"]] = code
            yield Answer(path.name.split(".")[0], entry["name"], entry["right"], code)


@cache
def _before(exercise):
    lesson = lesson_of(exercise)
    earlier = [piece for other in lesson.earlier() for piece in other.pieces]
    return reference.load(earlier + list(lesson.pieces[: lesson.pieces.index(exercise)]))


def variables_with(exercise, code):
    variables = {**_before(exercise), "__name__": "__main__"}
    with muted():
        exec(compile_visibly(code, f"<answer {hash(code)}>"), variables)
    return variables
