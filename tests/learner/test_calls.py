"""`check`, `when_ready`, `progress` and `solution`."""

import pytest
from answers import compile_visibly

from forestlab import check, progress, solution, when_ready
from forestlab.runtime.notice import Notice


def run(desk, source):
    desk.variables.update(check=check, when_ready=when_ready)
    exec(compile_visibly(source, f"<cell {hash(source)}>"), desk.variables)


@pytest.mark.parametrize(
    "body, words",
    [
        ("raise NotImplementedError", "○ Not attempted"),
        ("return values[99]", "return values[99]"),
        ("return sum((v - sum(values) / len(values)) ** 2 for v in values)", "✗"),
    ],
)
def test_check_shows_a_verdict_and_raises_only_for_nbgrader(desk, monkeypatch, body, words):
    run(desk, f"def variance(values):\n    {body}\ncheck(variance)")
    assert words in desk.said
    monkeypatch.setenv("NBGRADER_EXECUTION", "validate")
    with pytest.raises(AssertionError):
        check("variance")


@pytest.mark.parametrize("answer", [4.0, None, len, "varience", "why_not_impurity"])
def test_check_says_what_to_give_it(desk, answer):
    check(answer)
    assert "as in check(variance)" in desk.said


def test_when_ready_waits_for_a_stub_and_quotes_an_error(desk):
    show = "\nwith when_ready():\n    variance([])"
    run(desk, "def variance(values):\n    raise NotImplementedError" + show)
    assert desk.said.startswith("Waiting for variance")
    run(desk, "def variance(values):\n    return 1 / len(values)" + show)
    assert "ZeroDivisionError" in desk.said and "return 1 / len(values)" in desk.said


def test_a_notice_keeps_a_learners_text_as_text():
    assert "<script>" not in Notice("failed", "<script> `<script>`\n    <script>").html()


def test_progress_tells_done_from_wrong_from_to_do(desk):
    desk.solve("01_variance")
    desk.write("02_splits", "by_hand", "size_red = 1\nbedroom_red = 2")
    (desk.folder / "03_tree.ipynb").write_text("{")
    progress()
    assert desk.said.startswith("4 of 19 done")
    for mark in ["✓ variance ", "✓ why_not_impurity", "✗ by_hand", "○ partition", "○ explain_jump"]:
        assert mark in desk.said


def test_solution_shows_code_and_defines_nothing(desk):
    solution("variance")
    assert "def variance(values):" in desk.said and "SOLUTION" not in desk.said
    assert "variance" not in desk.variables


def test_solution_shows_a_model_answer_with_its_mark_scheme(desk):
    solution("why_not_impurity")
    assert "Mark your own answer" in desk.said and "===" not in desk.said


def test_solution_suggests_a_name(desk):
    solution("decisiontree")
    assert "Did you mean DecisionTree?" in desk.said


def test_a_hand_out_has_no_solutions(desk, hand_out):
    solution("variance")
    assert "without solutions" in desk.said
