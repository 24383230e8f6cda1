"""course.toml as people write it, and a course whose lessons were moved without one."""

import json
import shutil

import pytest
from classes import Course, Notebook
from hypothesis import given, settings
from hypothesis import strategies as st
from nbgrader.apps.api import NbGraderAPI
from students import Student, texts, write
from terms import Term, both, from_canvas, lesson

from autograder.course.master import masters_of, materials_of
from autograder.course.plan import plan_of
from autograder.course.problems import Problem
from autograder.release.generate import release
from autograder.release.handout import hand_out
from autograder.release.package import Package
from autograder.release.scaffold import add_exercise

WEEK = '[assignments.week1]\nlessons = ["unit1/01_variance", "unit1/02_splits"]\n'


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    return Term(Course(tmp_path_factory.mktemp("whole"), notebooks=None).root)


def planned(term, text):
    (term.root / "course.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
    return plan_of(term.course)


@pytest.mark.parametrize(
    "text, line, cause",
    [
        (WEEK.replace("02_splits", "02_split"), 2, "Did you mean unit1/02_splits?"),
        (WEEK.replace("lessons", "lesson"), 2, "Did you mean lessons?"),
        (WEEK.replace("assignments", "assignment"), 1, "Did you mean assignments?"),
        (WEEK.replace('"unit1/02_splits"', "“unit1/02_splits”"), 2, "straight quotes"),
        (WEEK.replace(', "unit1/02_splits"', ',\n"unit1/01_variance"'), 3, "already"),
        (WEEK.replace("week1", '"week 1"'), 1, "letters, digits"),
        (WEEK.replace("week1", '"../up"'), 1, "letters, digits"),
        (WEEK + WEEK, 3, "twice"),
        (WEEK + WEEK.replace("week1", "Week1"), 3, "is taken"),
        (WEEK + "\n[assignments.week2]\n", 4, "week2 needs its lessons"),
        (WEEK + 'third_hint = "no"', 3, "true or false"),
        (WEEK + "points = 30", 3, "[assignments.week1.points]"),
        (WEEK + "[assignments.week1.points]\n# varience\nvarience = 3", 5, "mean variance?"),
        (WEEK + "[assignments.week1.points]\nDecisionTree = 3", 4, "Choose from: variance"),
        (WEEK + "[assignments.week1.points]\nvariance = 2,5", 4, "decimal point"),
        *(
            (f"{WEEK}[assignments.week1.points]\nvariance = {points}", 4, "from 0 to")
            for points in ["-1", "nan", "inf", "true", '"3"']
        ),
    ],
)
def test_a_faulty_plan_is_refused_with_its_line_and_cause(whole, text, line, cause):
    with pytest.raises(Problem, match=f"course.toml, line {line}:") as refusal:
        planned(whole, text)
    assert cause in str(refusal.value)


@pytest.mark.parametrize("text", ["#" * 300_000, "a = " + "[" * 50_000], ids=["large", "deep"])
def test_a_plan_past_the_limits_is_refused(whole, text):
    with pytest.raises(Problem, match="larger than|too deeply"):
        planned(whole, text)


@pytest.mark.parametrize(
    "text",
    [
        *(f"# Für Anfänger\n{WEEK}".encode(code) for code in ["utf-8-sig", "utf-16", "cp1252"]),
        WEEK.replace("\n", "\r\n"),
        WEEK.replace("unit1/01_variance", "Solutions/Unit1/01_Variance.ipynb"),
        WEEK.replace('"unit1/01_variance"', "'unit1\\01_variance'"),
        WEEK.replace("unit1/", ""),
        '[assignments.week1]\nlessons = ["unit1/02_splits", "unit1/01_variance"]',
    ],
)
def test_another_spelling_gives_the_same_plan(whole, text):
    lessons = planned(whole, text).written["week1"].lessons
    assert [lesson.name for lesson in lessons] == ["01_variance", "02_splits"]


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.integers(0, 5000))
def test_an_exercises_tests_share_exactly_its_new_points(whole, hundredths):
    points = hundredths / 100
    planned(whole, f"{WEEK}points = {{variance = {points}, why_not_impurity = {points}}}")
    master = masters_of(whole.course, whole.config, "week1")[0]
    core, behaviour = master.points["variance-core"], master.points["variance-behaviour"]
    assert round(core + behaviour, 2) == points and core == pytest.approx(points * 0.4, abs=0.005)
    assert f"out_of={behaviour:g})" in master.cells["variance-behaviour"].source
    assert f"worth {points:g} point" in master.cells["why_not_impurity-question"].source
    assert f"- {round(points / 4, 3):g} point" in master.cells["why_not_impurity"].source


def test_giving_away_an_answer_that_a_later_week_marks_is_pointed_out(whole):
    planned(
        whole, '[assignments.a]\nlessons = "02_splits"\n[assignments.b]\nlessons = "01_variance"'
    )
    [_, line] = Package(materials_of(whole.course, whole.config, "a")).giving_away()
    assert "variance, total_variance, variance_reduction" in line and "to be marked, in b" in line


def test_lessons_moved_to_another_folder_keep_what_they_build_on(tmp_path, warm):
    term = Term(Course(tmp_path, notebooks=["01_variance", "02_splits", "03_tree"]).root)
    (tmp_path / "solutions/week2").mkdir()
    (tmp_path / "solutions/unit1/03_tree.ipynb").rename(tmp_path / "solutions/week2/03_tree.ipynb")
    term.unit = "week2"
    released = release(term.course, term.config, "week2")
    assert not released.package.giving_away()
    term.submit("ana", Notebook("03_tree"))
    term.grade()
    [master] = masters_of(term.course, term.config, "week2")
    assert term.points("ana") == sum(master.points.values())


def test_a_copied_or_unrelated_lesson_takes_no_shipped_ones_place(tmp_path):
    term = Term(Course(tmp_path, notebooks=None).root)
    shutil.copytree(tmp_path / "solutions/unit1", tmp_path / "solutions/resit")
    add_exercise(term.course, "essays/06_reflections", "spread", new_lesson=True)
    lessons = {lesson.path: lesson for lesson in plan_of(term.course).lessons}
    assert {one.unit for one in lessons["unit2/02_fast_splits"].borrows} == {"unit1"}
    assert {one.unit for one in lessons["resit/03_tree"].builds_on} == {"resit"}
    assert not lessons["essays/06_reflections"].builds_on


def test_a_week_gets_no_file_that_only_other_lessons_name(tiny):
    for name in "prices.csv", "all_prices.csv", "unnamed.txt", "tools.py", "key.csv":
        (tiny.root / "solutions/unit1" / name).write_text("# key.csv" * (name == "tools.py"))
    write(tiny.root / "solutions/unit1/a.ipynb", "why", "See\nall_prices.csv")
    write(tiny.root / "solutions/unit1/b.ipynb", "square-test", "import tools\nopen('prices.csv')")
    planned(tiny, '[assignments.first]\nlessons = ["a"]')
    assert [*materials_of(tiny.course, tiny.config, "first").files] == [
        "all_prices.csv",
        "unnamed.txt",
    ]


def test_a_unit_that_borrows_from_another_hands_out_its_own_lessons(tmp_path, warm):
    term = Term(Course(tmp_path, ["01_variance", "01_impurity", "02_fast_splits"]).root)
    ana = Student(tmp_path / "ana")
    for unit in "unit1", "unit2":
        ana.start(hand_out(term.course, term.config, unit, [])[0])
    lessons = [path.stem for path in sorted(ana.home.glob("*/0*.ipynb"))]
    assert lessons == ["01_variance", "01_impurity", "02_fast_splits"]


def test_a_corrected_given_cell_counts_for_work_on_the_old_one_and_ids_are_not_needed(tiny):
    master = tiny.root / "solutions/unit1/b.ipynb"

    def set_master(power):
        notebook = json.loads(lesson("b", master=True))
        given = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
        notebook["cells"].insert(0, given | {"source": f"POWER = {power}"})
        notebook["cells"][2]["source"] = f"assert square(3) == {3**power}"
        notebook["cells"][1]["source"] = "".join(notebook["cells"][1]["source"]).replace(
            "x * x", "x**POWER"
        )
        for cell in notebook["cells"]:
            cell.pop("id", None)
        master.write_text(json.dumps(notebook | {"nbformat_minor": 4}))
        return hand_out(tiny.course, tiny.config, "unit1", [])[0]

    (ana := Student(tiny.root / "ana")).start(set_master(3))
    write(own := ana.home / "unit1/b.ipynb", "square", "def square(x):\n    return x**POWER")
    tiny.submit("ana", {"b.ipynb": own.read_bytes()})
    ana.start(set_master(2))
    assert [*texts(own).values()][:2] == ["POWER = 2", "def square(x):\n    return x**POWER"]
    tiny.grade()
    assert tiny.points("ana", "square") == 3


def test_a_plain_tests_partial_credit_is_scaled_to_the_planned_points(tiny):
    test = "assert double(2) == 4\n1.5 if double(4) != 8 else 3"
    write(tiny.root / "solutions/unit1/a.ipynb", "double-test", test)
    planned(tiny, '[assignments.unit1]\nlessons = ["unit1"]\npoints = {double = 10}')
    tiny.download(from_canvas("ana", both()) | from_canvas("bo", both(right=False), 2))
    tiny.collect()
    tiny.regrade()
    assert (tiny.points("ana", "double"), tiny.points("bo", "double")) == (10, 5)


def test_those_who_lack_a_lesson_that_joins_an_assignment_are_named(marked):
    (marked.root / "solutions/more").mkdir()
    text = lesson("b", master=True).replace(b"square", b"power")
    (marked.root / "solutions/more/c.ipynb").write_bytes(text)
    planned(marked, '[assignments.unit1]\nlessons = ["unit1", "more"]')
    assert "until they hand it in:\n  ana: c\n  bo: c" in marked.regrade()


def test_a_plan_that_comes_later_drops_no_marks_and_formgrader_lists_it(marked):
    planned(marked, '[assignments.resit]\nlessons = ["unit1/b"]')
    formgrader = NbGraderAPI(marked.course, config=marked.config)
    assert formgrader.generate_assignment("resit")["success"]
    listed = {one["name"]: one["max_score"] for one in formgrader.get_assignments()}
    assert listed == {"unit1": 10, "resit": 3}
    assert marked.exported() == {"ana": 10, "bo": 6, "cy": "absent"}
    assert json.loads((marked.root / "course/resit/b.ipynb").read_bytes())["cells"]
