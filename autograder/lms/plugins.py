"""The extractor and the collector for `nbgrader zip_collect`."""

import shutil
from collections import defaultdict
from functools import cached_property
from pathlib import Path
from typing import Any

from nbgrader.apps import ZipCollectApp
from nbgrader.coursedir import CourseDirectory
from nbgrader.plugins import ExtractorPlugin, FileNameCollectorPlugin

from autograder.course import Problem
from autograder.grading.finding import Refused
from autograder.grading.summary import printable
from autograder.lms import moodle
from autograder.lms.archives import unpack_download
from autograder.lms.naming import LMS_NAME
from autograder.lms.people import People

SCRATCH = ".unpacking"  # beside archive/
SAME_NAME = (
    "two students have this name; import Canvas's gradebook, "
    "or put Moodle's grading worksheet beside the download"
)


def archive_folder(app: ZipCollectApp, course: CourseDirectory, unit: str) -> Path:
    below = app.collect_directory_structure.format(
        downloaded=app.downloaded_directory, assignment_id=unit, collect_step=app.archive_directory
    )
    return Path(course.root, below)


class Extractor(ExtractorPlugin):
    """Unpacks each download into a folder of its name. Students' own zips stay closed."""

    def extract(self, archive_path: str, extracted_path: str) -> None:
        tables = moodle.worksheets(Path(archive_path))
        for path in sorted(set(Path(archive_path).iterdir()) - set(tables)):
            target = Path(extracted_path, path.name)
            if path.is_dir():
                shutil.copytree(path, target, symlinks=True)
            elif path.suffix.lower() != ".zip" or LMS_NAME.fullmatch(path.name):
                shutil.copy2(path, target)
            else:
                try:
                    for name, reason in unpack_download(path, target).items():
                        self.log.warning("%s", printable(f"{name} was not unpacked: {reason}"))
                except Refused as reason:
                    raise Problem(
                        printable(f"{path.name} is refused: {reason}.") + " Nothing was collected."
                    ) from None


class Collector(FileNameCollectorPlugin):
    """Tells whose a file is, from Canvas's or Moodle's name for it or from a folder's."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.reasons: dict[str, str] = {}  # why a file is nobody's
        self.guessed: dict[str, set[str]] = defaultdict(set)  # LMS numbers matched by name alone

    @cached_property
    def people(self) -> People:
        return People(self.parent.coursedir)

    @cached_property
    def participants(self) -> dict[str, moodle.Participant]:
        course = self.parent.coursedir
        archive = archive_folder(self.parent, course, course.assignment_id)
        return moodle.participants(archive, self.people)

    def collect(self, submitted_file: str) -> dict[str, Any] | None:
        if self.named_regexp:
            return super().collect(submitted_file)
        parts = Path(submitted_file).parts
        try:
            return self._describe(parts[parts.index(SCRATCH) + 1 :])
        except Refused as reason:
            self.reasons[submitted_file] = str(reason)
            return None

    def _describe(self, parts: tuple[str, ...]) -> dict[str, Any]:
        for depth, part in enumerate(parts, 1):
            if depth < len(parts) and part in self.people.by_id:
                return {"student_id": part, "file_id": parts[-1]}
            if not (named := LMS_NAME.fullmatch(part)):
                continue
            if named["anonymous"]:
                raise Refused("it is anonymous; download it again with names shown")
            own = named["file"] or named["flat"] if depth == len(parts) else None
            lms = "canvas" if named["canvas"] else "participant"
            listed = self.participants.get(named["participant"])
            return {
                "student_id": listed
                and listed.student
                or self._who(named["name"], lms, named[lms]),
                "file_id": own or parts[-1],
                "source": "canvas" if named["canvas"] else "moodle",
                "attachment": int(named["attachment"] or 0),
                "late": bool(named["late"]),
                "clock": listed.submitted if listed else "",
            }
        raise Refused("its name does not say whose it is")

    def _who(self, name: str, lms: str, number: str) -> str:
        if known := self.people.identified({lms: number}):
            return known.pop()
        namesakes = self.people.namesakes(name, {lms: number})
        if not namesakes or (lms == "participant" and number in self.participants):
            raise Refused(f"{name} is not on the roster; run `autograder roster` with a new list")
        if len(namesakes) > 1:
            raise Refused(SAME_NAME)
        self.guessed[student := namesakes.pop()].add(number)
        return student
