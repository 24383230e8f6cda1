import json
from dataclasses import replace

import pytest
from classes import Notebook
from lms import made_up
from lms.made_up import Student
from terms import zipped

from autograder.course.problems import Problem

FIRST, SECOND = "01_variance.ipynb", "02_splits.ipynb"
BO, TWIN, ANA = Student("bo", "Bo", "Wu"), Student("bo2", "Bo", "Wu"), Student("ana", "Ana", "Sá")


def version(words):
    return json.dumps(Notebook().write("why_not_impurity", words)).encode()


@pytest.fixture
def canvas(term):
    """Bo is 100, the other Bo 101, and Ana 102."""
    term.roster(made_up.canvas_roster(term.root / "canvas.csv", [BO, TWIN, ANA]))
    term.deadline("2027-03-05 23:59", "America/New_York", "10%/day")
    return term


def test_canvas_files_are_placed_and_the_rest_listed(canvas):
    posing = "anasá_102_7_x_5502_assignsubmission_file_a.ipynb"
    strays = ["who_999_5_a.ipynb", "LATE_anon_12345_6_a.ipynb", "notes.pdf"]
    canvas.download(
        {
            "wubo_100_1_unit1-work.zip": zipped({f"unit1/{FIRST}": b"a", "timestamp.txt": "2099"}),
            "wubo_LATE_101_2_my work.ipynb": b"b",
            "wubo_LATE_101_3_timestamp.txt": b"2001-01-01",
            f"wubo_LATE_101_4_{posing}": b"c",
            **dict.fromkeys(strays, b"d"),
        }
    )
    said = canvas.collect()
    assert canvas.files("bo") == {FIRST: b"a", "student-timestamp.txt": b"2099"}
    assert canvas.files("bo2")["timestamp.txt"] == b"2027-03-06 04:59:01 UTC"
    assert canvas.files("bo2")["my work.ipynb"] == b"b" and not canvas.folder("ana").exists()
    assert all(name in said.partition("Could not place")[2] for name in strays)


def test_a_resubmission_replaces_only_its_lesson_and_loses_nothing(canvas):
    second = json.dumps(Notebook("02_splits")).encode()
    canvas.download({f"wubo_100_1_{FIRST}": version("old"), f"wubo_100_2_{SECOND}": second})
    canvas.collect()
    canvas.download({"wubo_LATE_100_9_final.ipynb": version("new")}, "0.zip")
    assert "1 collected" in canvas.collect()
    assert "0 collected, 1 unchanged" in canvas.collect()
    files = canvas.files("bo")
    assert files.pop("timestamp.txt") and files == {"final.ipynb": version("new"), SECOND: second}
    superseded = canvas.root.glob("downloaded/unit1/superseded/bo/*")
    assert [path.read_bytes() for path in superseded] == [version("old")]
    (canvas.archive / "0.zip").unlink()
    assert "no download holds" not in canvas.collect()
    assert canvas.files("bo") == {FIRST: version("old"), SECOND: second}


def test_of_two_attempts_in_one_download_the_later_counts(canvas):
    canvas.download({"wubo_100_9_a.ipynb": version("old"), "wubo_100_10_a-1.ipynb": version("new")})
    canvas.collect()
    assert canvas.files("bo") == {"a-1.ipynb": version("new")}


def test_a_late_comment_does_not_make_earlier_work_late(canvas):
    canvas.download({f"wubo_100_1_{FIRST}": b"a"})
    canvas.download({"wubo_LATE_100_2_sorry.pdf": b"b"}, "b.zip")
    assert "no notebook of unit1 in sorry.pdf" in canvas.collect()
    assert set(canvas.files("bo")) == {FIRST, "sorry.pdf"}


def test_a_folder_named_for_a_student_is_theirs(canvas):
    (canvas.archive / "ana").mkdir()
    (canvas.archive / "ana/by mail.ipynb").write_bytes(b"a")
    canvas.collect()
    assert canvas.files("ana") == {"by mail.ipynb": b"a"}


def test_the_instructors_own_regex_still_works(canvas):
    (canvas.archive / "ana@2027-03-07@a.ipynb").write_bytes(b"a")
    pattern = r".*\W(?P<student_id>\w+)@(?P<timestamp>.*)@(?P<file_id>.*)"
    canvas.collect(f"--FileNameCollectorPlugin.named_regexp={pattern}")
    assert canvas.files("ana") == {"a.ipynb": b"a", "timestamp.txt": b"2027-03-07 00:00:00 UTC"}


BAD = {
    "leaves the folder": lambda: zipped({"../../x.ipynb": b"x"}),
    "the path C:": lambda: zipped({"C:\\x.ipynb": b"x"}),
    "folders are more than": lambda: zipped({"a/" * 30 + "x.ipynb": b"x"}),
    "damaged": lambda: zipped({"x.ipynb": b"x"})[:-30],
    "zips are more than": lambda: zipped({"a.zip": zipped({"a.zip": zipped({"a.zip": b""})})}),
    "too many files": lambda: zipped({f"{n}.txt": b"" for n in range(2001)}),
    "too large": lambda: claiming(zipped({"x.ipynb": b"x"}), 2**31),
}


def claiming(content, size):
    """The zip, with another size for its first file in the index."""
    at = content.index(b"PK\x01\x02") + 24
    return content[:at] + size.to_bytes(4, "little") + content[at + 4 :]


@pytest.mark.parametrize("cause", BAD)
def test_a_bad_zip_is_refused_and_the_class_goes_on(canvas, cause):
    canvas.download({"wubo_100_1_w.zip": (bad := BAD[cause]()), "sáana_102_2_a.ipynb": b"a"})
    assert cause in canvas.collect()
    assert canvas.files("bo") == {"w.zip": bad} and canvas.files("ana") == {"a.ipynb": b"a"}
    assert not list(canvas.root.parent.rglob("x.ipynb"))


@pytest.mark.parametrize("cause", list(BAD)[:4])
def test_a_bad_download_is_refused_whole(canvas, cause):
    (canvas.archive / "a.zip").write_bytes(BAD[cause]())
    with pytest.raises(Problem, match=f"a.zip is refused: .*{cause}"):
        canvas.collect()


def test_collecting_nothing_is_an_error(canvas):
    with pytest.raises(Problem, match="Nothing to collect"):
        canvas.collect()
    canvas.download({"a.ipynb": b"a"})
    with pytest.raises(Problem, match="Nothing was collected"):
        canvas.collect()
    assert "a.ipynb: its name does not say whose" in canvas.said


def test_moodle_namesakes_wait_for_the_worksheet(term):
    students = [
        replace(one, work=term.work(one.login, **{FIRST: one.login.encode()}))
        for one in (BO, TWIN, ANA)
    ]
    term.roster(made_up.moodle_roster(term.root / "list.csv", students))
    made_up.moodle_download(term.archive / "a.zip", students)
    assert term.collect().count("two students have this name") == 2
    made_up.moodle_worksheet(term.archive / "Grades.csv", students)
    term.collect()
    term.deadline("2027-03-05 23:59", "Europe/Berlin")
    for student in "bo", "bo2", "ana":
        stamp = b"2027-03-05 11:00:00 UTC"
        assert term.files(student) == {FIRST: student.encode(), "timestamp.txt": stamp}


@pytest.mark.parametrize("joint", ["/", "_/", "_"])
def test_each_moodle_layout_and_a_second_download(term, joint):
    term.roster("name,email\nAna Sá,ana@example.edu\n")
    for words in "old", "new", "old":
        name = f"Ana Sá_55_assignsubmission_file{joint}{FIRST}"
        (term.archive / "a.zip").write_bytes(zipped({name: version(words)}))
        term.collect()
        assert term.files("ana") == {FIRST: version(words)}
