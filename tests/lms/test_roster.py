import pytest
from openpyxl import Workbook

from autograder.course import Problem
from autograder.lms import made_up
from autograder.lms.made_up import Student

CLASS = [Student("bwu", "Bo", "Wu"), Student("bwu2", "Bo", "Wu"), Student("jl", "José", "Lee, Jr.")]


@pytest.mark.parametrize(
    "table",
    [
        "\ufeffID,First Name,Last Name\r\nana,Ana,de Sá\r\n",
        "Trees, spring term;;\n;;\nUSERNAME;first_name;Surname\n\nana; Ana ;de Sá\n;;\n",
        "Name\tE-mail\nde Sá, Ana\tana@example.edu\n",
    ],
)
def test_a_spreadsheet_is_read_as_it_is_saved(term, table):
    term.roster(table)
    assert [(id, p["first"], p["last"]) for id, p in term.people().items()] == [
        ("ana", "Ana", "de Sá")
    ]


def test_a_school_id_is_not_taken_for_canvass(term):
    term.roster("Name,ID,Section\nAna Sá,1001,A\n")
    assert "canvas" not in term.people()["1001"]


def test_a_workbook_is_read(term):
    book = Workbook()
    for row in ["My class"], [], ["Student ID", "Name"], [1001, "Ana Sá"]:
        book.active.append(row)
    book.save(path := term.root / "list.xlsx")
    term.roster(path)
    assert list(term.people()) == ["1001"]


def test_no_source_or_repeat_duplicates_a_person(term):
    writers = made_up.canvas_roster, made_up.moodle_roster, made_up.moodle_worksheet
    for write in writers * 2:
        term.roster(write(term.root / "list.csv", CLASS))
    assert {id: (p["canvas"], p["email"]) for id, p in term.people().items()} == {
        "bwu": ("100", "bwu@example.edu"),
        "bwu2": ("101", "bwu2@example.edu"),
        "jl": ("102", "jl@example.edu"),
    }


def test_ids_are_safe_and_distinct_as_folder_names(term):
    table = "id,name\n../up,A A\nup,B B\nCON,C C\na*b+c,D D\n李,E E\n"
    term.roster(table)
    assert "0 new" in term.roster(table)
    assert set(term.people()) == {"up", "up-2", "_CON", "a-b-c", "student"}


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("id,name\nnew,New One\nnew,Other Person\n", "line 3 shares an ID"),
        ("id,name\nnew,New One\nbwu,Other Person\n", "line 3 shares an ID"),
        ("id,name\nnew,New One\n,No Id\n", "line 3: 'No Id' has no ID"),
        ("id,name\nnew,New One\nExported on Monday\n", "line 3"),
        ("id,name\nnew,New One\nTotal,\n", "line 3: 'Total'"),
        ("id,name\nnew,Lee, Jr.\n", "more cells"),
        ("id,name\n1.23E+11,New One\n", "rounded"),
        ("email,name\nx@example.edu,Bo Wu\n", "bwu or bwu2"),
        ("colour,size\nred,3\n", "no header"),
        ("id,name\n", "no students"),
    ],
)
def test_a_doubtful_list_changes_nothing(term, table, cause):
    term.roster(made_up.canvas_roster(term.root / "canvas.csv", CLASS))
    before = term.people()
    with pytest.raises(Problem, match=cause):
        term.roster(table)
    assert term.people() == before
