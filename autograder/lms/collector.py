"""The extractor and the collector for `nbgrader zip_collect`."""

import re
import shutil
from collections import defaultdict
from functools import cached_property
from pathlib import Path
from typing import Any

from nbgrader.apps import ZipCollectApp
from nbgrader.coursedir import CourseDirectory
from nbgrader.plugins import ExtractorPlugin, FileNameCollectorPlugin

from autograder.course.problems import Problem, printable
from autograder.lms.archives import names_in, unpack_download
from autograder.lms.file_names import LMS_NAME
from autograder.lms.people import People, full_name
from autograder.lms.tables import squash
from autograder.lms.worksheets import Participant, Worksheets, tables_in
from forestlab.runtime.zips import Refused

SCRATCH = ".unpacking"  # beside archive/
SAME_NAME = (
    "two students have this name; import Canvas's gradebook, "
    "or put Moodle's grading worksheet beside the download"
)
IF_A_GROUP = {
    "canvas": "If it is a group's, put the group set's CSV from Canvas's People page beside it",
    "participant": "If it is a team's, put Moodle's grading worksheet beside it",
}


def archive_folder(app: ZipCollectApp, course: CourseDirectory, unit: str) -> Path:
    below = app.collect_directory_structure.format(
        downloaded=app.downloaded_directory, assignment_id=unit, collect_step=app.archive_directory
    )
    return Path(course.root, below)


class Extractor(ExtractorPlugin):
    """Unpacks each download into a folder of its name. Students' own zips stay closed."""

    def extract(self, archive_path: str, extracted_path: str) -> None:
        people = People(self.parent.coursedir)
        tables = tables_in(Path(archive_path), people)
        for path in sorted(set(Path(archive_path).iterdir()) - set(tables)):
            target = Path(extracted_path, path.name)
            if path.is_dir():
                shutil.copytree(path, target, symlinks=True)
            elif not _is_a_download(path, people):
                shutil.copy2(path, target)
            else:
                try:
                    for name, reason in unpack_download(path, target).items():
                        self.log.warning("%s", printable(f"{name} was not unpacked: {reason}"))
                except Refused as reason:
                    refusal = printable(f"{path.name} is refused: {reason}.")
                    way_out = "Download it again, or take it out of the archive folder."
                    raise Problem(f"{refusal} Nothing was collected. {way_out}") from None


def _is_a_download(path: Path, people: People) -> bool:
    """Return whether a file is an LMS's zip of hand-ins, and not one student's own file.

    A download is named after its course, which can look like Canvas's name for one file.
    """
    if path.suffix.lower() != ".zip":
        return False
    if not (named := LMS_NAME.fullmatch(path.name)):
        return True
    if not named["canvas"] or people.is_in_canvas(named, by_both=True):
        return False
    return any(map(LMS_NAME.fullmatch, names_in(path)))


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
    def sheets(self) -> Worksheets:
        course = self.parent.coursedir
        return Worksheets(archive_folder(self.parent, course, course.assignment_id), self.people)

    @cached_property
    def _rows(self) -> dict[str | None, Participant]:
        """Each student's row in the worksheet."""
        return {one.student: one for one in self.sheets.participants.values()}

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
            is_a_folder = depth < len(parts)
            if is_a_folder and part in self.people.by_id:
                return {"student_id": part, "file_id": parts[-1]}
            if not (named := LMS_NAME.fullmatch(part)):
                continue
            if is_a_folder and named["canvas"] and not self.people.is_in_canvas(named, True):
                continue  # the download's own name
            if named["anonymous"]:
                raise Refused("it is anonymous; download it again with names shown")
            team, students = self._owners(named)
            rows = {s: self._rows[s] for s in students if s in self._rows and not named["canvas"]}
            return {
                "student_id": students[0],
                "students": students,
                "team": team,
                "file_id": not is_a_folder and (named["file"] or named["flat"]) or parts[-1],
                "source": "canvas" if named["canvas"] else "moodle",
                "sent_as": part if named["canvas"] else part.partition("_assignsubmission_")[0],
                "attachment": int(named["attachment"] or 0),
                "late": bool(named["late"]),
                "clock": max((row.submitted for row in rows.values()), default=""),
                "until": {student: row.until for student, row in rows.items()},
            }
        raise Refused("its name does not say whose it is")

    def _owners(self, named: re.Match[str]) -> tuple[str, list[str]]:
        """Return a named file's team and its members, or else an empty name and one student.

        A number alone is never trusted. Canvas gives a group one member's, and Moodle gives it a
        number of its own, which may also be some participant's.
        """
        name, lms = named["name"], "canvas" if named["canvas"] else "participant"
        number, members = named[lms] or "", self.sheets.teams.get(squash(name), set())
        listed = self.sheets.participants.get(number) if lms == "participant" else None
        if listed and squash(name) in {*listed.names, "participant"}:
            if listed.student:
                return "", [listed.student]
            raise Refused(f"{name} is not on the roster; run `autograder roster` with a new list")
        # Older Moodles give each member a folder, named for the team and then the member.
        own = squash(name).removeprefix(squash(listed.team)) if listed else ""
        if listed and listed.student and own in listed.names:
            return listed.team, [listed.student]
        known = next(iter(self.people.identified({lms: number})), None)
        if known and (self.people.goes_by(known, name) or name == "Participant"):
            return "", [known]
        if strangers := ", ".join(sorted(self.sheets.unknown.get(squash(name), ()))):
            raise Refused(f"{name} has members who are not on the roster: {strangers}")
        if members and (lms == "participant" or known in members):
            return name, sorted(members)
        namesakes = self.people.namesakes(name, {lms: number})
        if len(namesakes) > 1:
            raise Refused(SAME_NAME)
        if namesakes and not known and not listed:
            self.guessed[student := namesakes.pop()].add(number)
            return "", [student]
        holder = full_name(self.people.by_id[known]) if known and lms == "canvas" else ""
        cause = f"is not the name of {number} ({holder})" if holder else "is not on the roster"
        raise Refused(f"{name} {cause}. {IF_A_GROUP[lms]}; if not, run `autograder roster` again")
