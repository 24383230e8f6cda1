"""Sharing out the written answers, and taking the marks back."""

import json
import random
import re
from itertools import pairwise

import pytest
from classes import code
from hypothesis import given, settings
from hypothesis import strategies as st
from rounds import ESSAYS, MODEL
from terms import lesson

from autograder.course.problems import Problem
from autograder.course.schemes import scheme_in
from autograder.marking.ordering import similar_together
from autograder.marking.prose import inert_markdown
from autograder.reports.class_report import write_report
from autograder.reports.feedback import write_feedback


def firsts(term, marker):
    return {one["text"] for one in term.shown(marker) if not one["second"]}


def test_each_answer_has_one_marker_a_few_have_two_and_none_is_named(written):
    written.packets("Jo", "Kim", "Lee")
    shares = [firsts(written, marker) for marker in ("Jo", "Kim", "Lee")]
    assert sorted(map(len, shares)) == [2, 3, 3] and set().union(*shares) == {*ESSAYS.values()}
    twice = [(m, one) for m in ("Jo", "Kim", "Lee") for one in written.shown(m) if one["second"]]
    assert len(twice) == 2 and not any(one["text"] in firsts(written, m) for m, one in twice)
    assert not any(f'"{student}"' in written.path("Jo").read_text() for student in ESSAYS)


def test_late_work_moves_nobodys_share_and_other_markers_share_anew(written):
    written.packets("Jo", "Kim")
    kims = firsts(written, "Kim")
    written.take(written.sent("Jo"))
    written.hand_in("ana", "A late answer.")
    assert "ana: " in written.packets("kim,", "Jo")
    written.grade()
    written.packets("Jo", "Kim")
    assert (firsts(written, "Jo"), firsts(written, "Kim")) == ({"A late answer."}, kims)
    assert "shared out anew" in written.packets("Lee") and not written.path("Kim").exists()
    assert firsts(written, "Lee") == kims | {"A late answer."}


def test_a_round_reaches_the_export_the_report_and_the_feedback(written):
    written.packets("Jo", "Kim")
    said = written.take(written.sent("Jo", comment="Say *why*."))
    assert "Jo: " in said and "4 imported" in said and "4 still to mark" in said
    files = written.sent("Jo", comment="Say *why*."), written.sent("Kim", (True, False, False))
    assert "nothing waits" in written.take(*files)
    assert "imported" not in written.take(written.root, *files)
    scores = {marker: 0 for marker in ("Jo", "Kim")}
    for student in ESSAYS:
        line = written.why(student)
        scores[line.marker] += written.exported()[student] - 3
        assert line.comment == "Say *why*." * (line.marker == "Jo")
    assert scores == {"Jo": 12, "Kim": 4}
    report = write_report(written.course, written.config, "unit1").read_text()
    assert "Jo 3.0 on 4 answers; Kim 1.0 on 4 answers" in report
    assert "Answers marked twice: 2. The marks are the same on 0, and 2 points apart" in report
    assert [f"{share}%</td>" in report for share in (0, 100, 50)] == [True] * 3
    write_feedback(written.course, "unit1", [*written.results().values()])
    assert "✓ Earned (1):</b> <p>the trees differ" in written.page("s0")
    assert "✗ Missed (1):</b> <p>their errors cancel" in written.page("s0")
    written.mark("s0", 4)
    write_feedback(written.course, "unit1", [*written.results().values()])
    assert "Missed" not in written.page("s0") and not written.why("s0").marker


def test_a_markers_later_file_wins_in_any_order(written):
    written.packets("Jo")
    first, later = written.sent("Jo", comment="Old."), written.sent("Jo", (True,) * 3, "New.", 2)
    written.sql("UPDATE comment SET manual_comment = 'From formgrader.'")
    for file in first, later, first:
        written.take(file)
    line = written.why("s0")
    assert (line.points, line.comment) == (4, "From formgrader.\n\nNew.")


def test_another_persons_mark_is_replaced_only_when_asked(written):
    written.packets("Jo")
    jos = written.sent("Jo")
    written.packets("Kim")
    kims = written.sent("Kim", (False,) * 3, only="Answer 1")
    written.mark("s0", 2)
    written.mark("s2", 3)
    said = written.take(jos, kims)
    assert "s0, why: Jo gives 3, and someone in formgrader gave 2" in said
    assert "s1, why: Kim gives 0, and Jo gave 3" in said and "s2" not in said
    assert [written.why(student).points for student in ("s0", "s1")] == [2, 3]
    written.take(kims, replace=True)
    assert (written.why("s1").points, written.why("s1").marker) == (0, "Kim")
    written.mark("s3", 1)
    written.take(jos)
    assert [written.why(student).points for student in ("s1", "s3")] == [0, 1]
    written.appeal("s4", "why", 4, "Agreed.")
    assert "an appeal has set the mark" in written.take(jos, replace=True)
    assert [written.why(student).points for student in ("s3", "s4")] == [3, 4]


def test_an_edited_comment_stays_and_a_mark_can_be_taken_off(written):
    written.packets("Jo")
    written.take(first := written.sent("Jo", comment="Good"))
    written.sql("UPDATE comment SET manual_comment = 'Good start, but see me'")
    written.take(written.sent("Jo", (True,) * 3, "Good", 2))
    assert (written.why("s0").points, written.why("s0").comment) == (4, "Good start, but see me")
    assert "1 taken off" in written.take(written.sent("Jo", None, time=3, only="Answer 0"))
    written.take(first)
    assert written.exported()["s0"] == "not yet marked" and written.why("s1").points == 4


def test_a_comment_outlasts_a_change_of_points(written):
    written.mark("s0", 3)
    written.sql("UPDATE comment SET manual_comment = 'See me.'")
    written.set_master("a", essay=MODEL.replace("2 points", "6 points"), worth=8)
    written.regrade()
    written.packets("Jo")
    written.take(written.sent("Jo", comment="Good."))
    assert (written.why("s0").points, written.why("s0").comment) == (7, "See me.\n\nGood.")


def test_ticks_stay_with_the_points_that_the_marker_saw(written):
    written.packets("Jo")
    file = written.sent("Jo", (True, False, False))
    swapped = MODEL.replace("the trees differ", "X").replace(
        "their errors cancel", "the trees differ"
    )
    written.set_master("a", essay=swapped)
    written.take(file)
    assert written.why("s0").ticks[0] == (True, 1, "the trees differ.")


@pytest.mark.parametrize("essay", ["See below.", ""])
def test_an_answer_in_an_added_cell_is_shown_and_its_mark_follows_it(written, essay):
    def hand_in(text):
        notebook = json.loads(lesson("a", essay=essay))
        notebook["cells"] += [code(f"# {text}"), code("scratch = 1")]
        written.submit("ana", {"a.ipynb": notebook})
        written.grade()

    hand_in("Typed in code.")
    written.packets("Jo")
    [shown] = [one for one in written.shown("Jo") if "Typed in code." in one["text"]]
    assert shown["isElsewhere"] and "scratch" not in shown["text"]
    written.take(written.sent("Jo"))
    hand_in("Something else.")
    assert written.why("ana").waiting


def test_no_mark_is_applied_to_what_has_changed(written):
    written.packets("Jo")
    file = written.sent("Jo", comment="For the old one.")
    written.hand_in("s0", "Another answer.")
    assert "Grade it, and import again:\n  s0, why" in written.take(file)
    written.hand_in("s1", "Yet another.")
    written.grade()
    assert "Make new packets:\n  s" in written.take(file)
    assert written.why("s0").waiting and written.why("s1").waiting
    written.packets("Jo")
    written.take(written.sent("Jo", (False,) * 3, time=2))
    assert (written.why("s1").points, written.why("s1").comment) == (0, "")
    written.set_master("a", essay=MODEL, worth=8)
    written.regrade(scale_marks=True)
    assert "8 there already" in written.take(file) and written.why("s2").ticks[2][1] == 4
    assert "have changed" in written.take(written.sent("Jo", time=3))
    assert written.why("s2").points == 6


def test_a_team_is_marked_once(written):
    table = "name,login_id,group_name\nAna Ash,ana,Oaks\nBo Wu,bo,Oaks\n"
    (written.archive / "groups.csv").write_text(table)
    written.download({"oaks_101_1_a.ipynb": lesson("a", essay="Ours.")})
    written.collect()
    written.grade()
    written.packets("Jo")
    assert [one["text"] for one in written.shown("Jo")].count("Ours.") == 1
    written.take(written.sent("Jo"))
    assert [(written.why(s).points, written.why(s).marker) for s in ("ana", "bo")] == [
        (3, "Jo")
    ] * 2


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text[:50],
        lambda text: "[" * 100_000,
        lambda text: text.replace('"score": 3.0', '"score": NaN'),
        lambda text: text.replace('"score": 3.0', '"score": -1'),
    ],
)
def test_a_damaged_file_imports_nothing(written, damage):
    written.packets("Jo", "Kim")
    good, bad = written.sent("Jo"), written.sent("Kim")
    bad.write_text(damage(bad.read_text()))
    with pytest.raises(Problem, match="is damaged"):
        written.take(good, bad)
    with pytest.raises(Problem, match="holds no marks"):
        written.take(written.path("Jo"))
    assert all(written.why(student).waiting for student in ESSAYS)


@pytest.mark.parametrize(
    "text, worth, notes",
    [
        ("- 1 point: a\n- 3 points: b\n  and c", [1, 3], ""),
        ("Be kind.\n1. (2 marks) a\n2. 2 pts - b\n\nNo halves.", [2, 2], "Be kind.*No halves"),
        ("- 1 point: a\n- 1 point: b", [], "1 point: a"),
        ("Four for a proof.", [], "Four for"),
    ],
)
def test_a_scheme_has_ticks_only_if_its_points_add_up(text, worth, notes):
    scheme = scheme_in(f"=== BEGIN MARK SCHEME ===\n{text}\n=== END MARK SCHEME ===", 4)
    assert [one for one, _ in scheme.points] == worth
    assert re.search(notes or "^$", scheme.notes, re.DOTALL)


def test_similar_answers_come_together():
    rng, topics = random.Random(0), [[f"{topic}{n}" for n in range(30)] for topic in "abcd"]
    texts = [" ".join(rng.sample(topics[n % 4], 12)) for n in range(200)]
    order = similar_together(texts)
    assert sorted(order) == list(range(200))
    assert sum(one % 4 != other % 4 for one, other in pairwise(order)) < 15  # at random, 150


BITS = (
    "<script>|<img src=x onerror=a>|[a](|javascript:x)|![a](|http://a.example)|$|$$|\\href{x}{y}|"
)
BITS += '\\text{<b>}|`|```|\n|\n\n|> |- |&lt;|"|<http://a.example>|[a]: |[a]|\\style{a}{b}'


@settings(derandomize=True, max_examples=300)
@given(st.lists(st.sampled_from(BITS.split("|")), max_size=12))
def test_a_students_text_never_becomes_a_link_a_picture_or_a_script(bits):
    tags = re.findall(r"<[^>]*>", inert_markdown("".join(bits)))
    assert not any(
        re.search(r"^<(a|img|script|b)\b|\b(href|src|style|on\w+)=", tag) for tag in tags
    )
