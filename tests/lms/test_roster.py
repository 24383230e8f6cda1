import pytest
from lms import made_up
from lms.made_up import Student
from openpyxl import Workbook

from autograder.course.problems import Problem

CLASS = [Student("bwu", "Bo", "Wu"), Student("bwu2", "Bo", "Wu"), Student("jl", "José", "Lee, Jr.")]


@pytest.mark.parametrize(
    "table",
    [
        "\ufeffID,First Name,Last Name\r\nana,Ana,de Sá\r\n",
        "Trees, spring term;;\n;;\nUSERNAME;first_name;Surname\n\nana; Ana ;de Sá\n;;\n",
        "Name\tE-mail\nde Sá, Ana\tana@example.edu\n",
        'ID,Name,Quiz\nana,"de Sá, Ana",4\nTotal,,4\n',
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
        ("id,name\nnew,Lee, Jr.\n", "more cells"),
        ("id,name\n1.23E+11,New One\n", "rounded"),
        ("email,name\nx@example.edu,Bo Wu\n", "bwu or bwu2"),
        ("colour,size\nred,3\n", "no header"),
        ("id,name\n", "no students"),
        ("Matrikel,Name\n4711,New One\n4712,New Two\n", "If 'Matrikel' does"),
        ('Username,First name,Surname\nlee7,José,"Lee, Jr."\n', "another ID or email than jl"),
    ],
)
def test_a_doubtful_list_changes_nothing(term, table, cause):
    term.roster(made_up.canvas_roster(term.root / "canvas.csv", CLASS))
    before = term.people()
    with pytest.raises(Problem, match=cause):
        term.roster(table)
    assert term.people() == before


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-8"])
@pytest.mark.parametrize("name", ["José Müller", "Zoë O’Neil", "Åse Sørensen", "Ana Sá"])
def test_each_encoding_that_excel_saves(term, encoding, name):
    (path := term.root / "list.txt").write_bytes(f"ID\tName\r\n7\t{name}\r\n".encode(encoding))
    term.roster(path)
    assert "{first} {last}".format(**term.people()["7"]) == name


def test_lost_leading_zeros_double_nobody(term):
    term.roster("ID,Name\n00123,Ana Sá\n00124,Bo Wu\n")
    assert "0 new" in term.roster("ID,Name\n123,Ana Sá\n124,Bo Wu\n")
    assert list(term.people()) == ["00123", "00124"]


@pytest.mark.parametrize(
    "table",
    [
        "LastName,FirstName,ID,SIS Login ID,Section\n Points Possible,,,,\nWu,Bo,102,bo,A\n"
        f"de prueba,Estudiante,99,{'0f3a' * 10},A\n",
        'Section,SIS Login ID,ID,Student\n,,,Points Possible\nA,bo,102,"Wu, Bo"\n',
    ],
)
def test_canvass_export_in_its_other_shapes(term, table):
    term.roster(table)
    assert [(id, person["canvas"]) for id, person in term.people().items()] == [("bo", "102")]


@pytest.mark.parametrize(
    ("table", "from_moodle"),
    [
        ("First name,Last name,Email address\nBo,Wu,bo@example.edu\n", True),
        ("Identifier,Name,Groups\nbo,Bo Wu,A\n", False),
        ("Student,Name\nbo,Bo Wu\n", False),
        ("Username,Last Name,First Name,End-of-Line Indicator\n#bo,Wu,Bo,#\n", False),
        ("Name,Email,Role\nBo Wu,bo@example.edu,Student\nA B,ab@example.edu,Instructor\n", False),
    ],
)
def test_other_systems_lists_give_their_own_ids(term, table, from_moodle):
    term.roster(table)
    assert {id: "source" in person for id, person in term.people().items()} == {"bo": from_moodle}
