"""The few lines that end a grading run."""

from dataclasses import dataclass, field

from autograder.course.problems import printable
from autograder.gradebook.records import Record
from autograder.results.standing import Result

MOST_STUDENTS, MOST_NOTES = 40, 5


@dataclass
class Summary:
    unit: str
    graded: int = 0
    unchanged: int = 0
    failed: list[str] = field(default_factory=list)
    notes: dict[str, list[str]] = field(default_factory=dict)
    only_missing: set[str] = field(default_factory=set)  # they come last in the list

    def add(self, student: str, record: Record, unchanged: bool = False) -> None:
        self.unchanged += unchanged
        self.graded += not unchanged
        if notes := record.all_notes():
            self.notes[student] = notes
        if not (record.notes or any(one.notes for one in record.notebooks.values())):
            self.only_missing.add(student)

    def fail(self, student: str, reason: str) -> None:
        self.failed.append(student)
        self.notes[student] = [reason]

    def mind(self, everyone: list[Result]) -> None:
        """Add a note for each student with a manual mark that waits to be confirmed again."""
        for one in everyone:
            if one.why and any(line.by_hand and line.waiting for line in one.lines):
                self.notes.setdefault(one.student.id, []).insert(0, one.why)
                self.only_missing.discard(one.student.id)

    def text(self) -> str:
        lines = [f"{self.unit}: {self.graded} graded, {self.unchanged} unchanged since last time."]
        if self.notes:
            lines.append(f"{len(self.notes)} to look at:")

        def urgency(student: str) -> tuple[bool, bool, str]:
            return student not in self.failed, student in self.only_missing, student

        for student in sorted(self.notes, key=urgency)[:MOST_STUDENTS]:
            notes = self.notes[student]
            more = [f"and {len(notes) - MOST_NOTES} more"] if len(notes) > MOST_NOTES else []
            lines += [printable(f"  {student}: {note}") for note in notes[:MOST_NOTES] + more]
        if len(self.notes) > MOST_STUDENTS:
            lines.append(
                f"  Each student's notes are in autograded/<student>/{self.unit}/record.json."
            )
        return "\n".join(lines)
