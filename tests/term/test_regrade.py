import nbformat
import pytest
from classes import Course, Notebook

from autograder.course.folder import open_course
from autograder.course.problems import Problem
from autograder.grading.regrade import regrade
from autograder.release.generate import release

NO_TUPLES = (
    Notebook().text("variance").replace("    centre =", "    values = values + []\n    centre =")
)


@pytest.fixture(scope="module")
def course(tmp_path_factory, warm):
    course = Course(tmp_path_factory.mktemp("regrade"))
    app = open_course(course.root)
    course.regrade = lambda: regrade(app.coursedir, app.config, "unit1")
    release(app.coursedir, app.config, "unit1")
    course.submit("ana", Notebook())
    course.submit("ben", Notebook().write("variance", NO_TUPLES))
    course.autograde()
    course.sql("UPDATE grade SET manual_score = 3, needs_manual_grade = 0 WHERE auto_score IS NULL")
    course.path = course.root / "solutions/unit1/01_variance.ipynb"
    course.master = course.path.read_text("utf-8")
    return course


def change_master(course, add):
    notebook = nbformat.reads(course.master, 4)
    if add:
        cell = nbformat.v4.new_code_cell(f"### BEGIN HIDDEN TESTS\n{add}")
        cell.metadata.nbgrader = dict(
            grade=True,
            grade_id="variance-tuples",
            points=2,
            locked=True,
            solution=False,
            schema_version=3,
        )
        place = [cell.id for cell in notebook.cells].index("variance-behaviour")
        notebook.cells.insert(place + 1, cell)
    nbformat.write(notebook, course.path)


def state(course):
    files = [p for step in ("course", "autograded") for p in course.root.glob(f"{step}/**/*.*")]
    tables = [
        course.sql(f"SELECT * FROM {table}") for table in ("grade", "base_cell", "source_cell")
    ]
    return {path: path.read_bytes() for path in files}, tables


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"add": "assert True"}, "No end hidden tests"),
        (
            {"add": "assert variance([1, 3]) == 7\n### END HIDDEN TESTS"},
            "own answers fail variance-tuples",
        ),
    ],
)
def test_a_failed_regrade_changes_nothing(course, change, cause):
    before = state(course)
    change_master(course, **change)
    with pytest.raises(Problem) as failure:
        course.regrade()
    assert cause in str(failure.value)
    assert state(course) == before


def test_an_added_test_moves_scores_and_keeps_manual_marks(course):
    change_master(course, add="assert variance((1, 3)) == 1\n### END HIDDEN TESTS")
    said = course.regrade()
    assert "moved: 1" in said and "ana (ana): 15 -> 17" in said
    assert course.grades("ben", "manual_score")["why_not_impurity"] == 3
    assert not any(course.grades("ben", "needs_manual_grade").values())
    page = (course.folder("ben", "feedback") / "feedback.html").read_text("utf-8")
    assert "15 of 18 points" in page and "variance raised TypeError" in page
    assert "variance-tuples" in (course.root / "course/unit1/01_variance.ipynb").read_text("utf-8")
    assert "0 graded, 2 unchanged" in course.autograde()
