"""A download, dropped into a new launch. The browser tests cover the click that makes it."""

import json
import shutil
import zipfile

import pytest
from classes import Notebook
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from forestlab import carry_forward, cli, hand_in, progress, restore, stand_in
from forestlab.lab import binder, page
from forestlab.runtime import places
from forestlab.work import archive as zips
from forestlab.work.own_files import own_files
from forestlab.work.standings import STAND_INS, stand_ins
from forestlab.work.versions import version_of

FIRST = "unit1/01_variance.ipynb"
SOLVED = (places.SOLUTIONS / FIRST).read_bytes()


@pytest.fixture
def top(desk, monkeypatch):
    """A new launch."""
    monkeypatch.setenv(page.ADDRESS, "/forestlab/work")
    cli.copy_missing(desk.folder.parent)
    return desk.folder.parent


def drop(path, files, year=2020):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name, (year, 1, 1, 0, 0, 0))
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)


def contents(top):
    return {path: path.read_bytes() for path in top.rglob("*") if path.is_file()}


def test_both_units_and_stand_ins_come_back(desk, top, tmp_path_factory):
    old = tmp_path_factory.mktemp("old")
    cli.copy_missing(old)
    for name in FIRST, "unit2/01_impurity.ipynb":
        shutil.copy(places.SOLUTIONS / name, old / name)
    (old / "notes.ipynb").write_bytes(SOLVED)
    (old / "unit1" / STAND_INS).write_text(json.dumps({"partition": "old", "by_hand": "old"}))
    (desk.folder / STAND_INS).write_text(json.dumps({"partition": "new"}))
    packed = zips.pack(own_files(old))
    (top / "forestlab-work.zip").write_bytes(packed)
    restore()
    assert f"Restored notes.ipynb, {FIRST}, unit2/01_impurity.ipynb." in desk.said
    assert stand_ins(desk.folder) == {"partition": "new", "by_hand": "old"}


@pytest.mark.parametrize(
    "name", ["forestlab-work (1).zip", "unit1/unit1-work.zip", "unit2/forestlab-work.zip"]
)
def test_a_lessons_first_cell_restores_once(desk, top, name):
    drop(top / name, {FIRST: SOLVED})
    carry_forward("02_splits")
    assert "Loaded your own variance" in desk.said
    desk.write("01_variance", "variance", "newer = 1")
    before, desk.outputs = contents(top), []
    restore()
    assert contents(top) == before and not desk.outputs


def test_their_own_folder_called_forestlab_comes_back_but_nothing_enters_the_package(desk, top):
    (package := top / "unit2/forestlab").mkdir()
    (package / "marking.py").touch()
    files = {f"{unit}/forestlab/notes.py": b"x = 1" for unit in ("unit1", "unit2")}
    drop(top / "forestlab-work.zip", {FIRST: SOLVED} | files)
    restore()
    assert (top / "unit1/forestlab/notes.py").exists() and not (package / "notes.py").exists()
    assert "no place for unit2/forestlab/notes.py" in desk.said


def test_work_that_differs_is_kept_beside_it(desk, top):
    desk.write("01_variance", "variance", "newer = 1")
    newer = (top / FIRST).read_bytes()
    drop(top / "forestlab-work.zip", {FIRST: SOLVED})
    drop(top / "forestlab-work (1).zip", {FIRST: SOLVED + b"\n"})
    restore()
    assert len(desk.outputs) == 1 and "both are kept" in desk.said
    assert (top / FIRST).read_bytes() == newer
    assert [version_of(path.read_bytes()) for path in top.rglob("*(restored*")] == [
        version_of(SOLVED)
    ]


def test_the_later_of_two_downloads_gets_the_lessons_name(top):
    drop(top / "forestlab-work (1).zip", {FIRST: SOLVED.replace(b"values", b"older")}, 2020)
    drop(top / "forestlab-work (2).zip", {FIRST: SOLVED}, 2021)
    restore()
    assert version_of((top / FIRST).read_bytes()) == version_of(SOLVED)


@pytest.mark.parametrize("typed", [False, True])
def test_an_open_tab_saved_over_the_restored_notebook_loses_nothing(desk, top, typed):
    in_the_tab = (top / FIRST).read_bytes()
    drop(top / "forestlab-work.zip", {FIRST: SOLVED})
    carry_forward("01_variance")
    assert "Reload Notebook from Disk" in desk.outputs[0]
    (top / FIRST).write_bytes(in_the_tab)
    if typed:
        desk.write("01_variance", "variance", "typed = 1")
    carry_forward("01_variance")
    assert version_of(SOLVED) in map(version_of, contents(top).values())
    assert (b"typed = 1" in (top / FIRST).read_bytes()) == typed


@pytest.mark.parametrize(
    "files, reason",
    [
        ({FIRST: SOLVED, "../out.ipynb": SOLVED}, "leaves the folder"),
        ({FIRST: SOLVED, "unit1\\..\\..\\out.ipynb": SOLVED}, "leaves the folder"),
        ({FIRST: SOLVED, "C:out.ipynb": SOLVED}, "leaves the folder"),
        ({FIRST: bytes(201 * 2**20)}, "more than 200 MB"),
        ({"essay.txt": "words"}, "no notebooks"),
        (None, "damaged"),
    ],
)
def test_a_bad_zip_is_named_and_changes_nothing(desk, top, files, reason):
    drop(path := top / "forestlab-work.zip", files or {FIRST: SOLVED})
    if not files:
        path.write_bytes(path.read_bytes()[:-100])
    before = contents(top)
    restore()
    assert "Nothing was restored from forestlab-work.zip" in desk.said and reason in desk.said
    assert contents(top) == before


def test_a_damaged_notebook_replaces_nothing(top):
    before = (top / FIRST).read_bytes()
    drop(top / "forestlab-work.zip", {FIRST: SOLVED[:100]})
    restore()
    assert (top / FIRST).read_bytes() == before and SOLVED[:100] in contents(top).values()


def test_what_hand_in_left_is_not_restored(desk, top):
    desk.solve("01_variance")
    hand_in("unit1")
    desk.write("01_variance", "variance", "newer = 1")
    before = contents(top)
    restore()
    assert contents(top) == before


@pytest.mark.parametrize("step", ["validate", "autograde"])
def test_nbgrader_never_restores(top, monkeypatch, step):
    monkeypatch.setenv("NBGRADER_EXECUTION", step)
    drop(top / "forestlab-work.zip", {FIRST: SOLVED})
    before = contents(top)
    carry_forward("01_variance")
    restore()
    assert contents(top) == before


@pytest.mark.parametrize("call", [progress, lambda: carry_forward("01_variance")])
def test_only_binder_gets_the_reminders(desk, top, monkeypatch, call):
    def said(kernels, megabytes):
        monkeypatch.setattr(binder, "memory_in_use", lambda: (kernels, megabytes))
        desk.outputs.clear()
        call()
        return "".join(desk.outputs)

    assert "Binder" not in said(4, 500)
    monkeypatch.setenv("BINDER_REPO_URL", "a repository")
    roomy = said(2, 400)
    assert "Binder forgets everything" in roomy and "Download all my work" in roomy
    assert "Shut Down" not in roomy and "Shut Down" in said(4, 500)


def test_the_start_page_counts_work_that_rests_on_stand_ins(desk, top, monkeypatch):
    desk.solve("02_splits")
    stand_in("variance", "total_variance", "variance_reduction")
    monkeypatch.chdir(top)
    progress()
    assert "✓ find_best_split" in desk.outputs[-2] and desk.said == "Download all my work"


def test_all_their_files_come_back_and_what_is_left_out_is_named(desk, top, tmp_path_factory):
    old = tmp_path_factory.mktemp("old")
    cli.copy_missing(old)
    theirs = ["notes.md", "unit1/helpers.py", "unit1/data/houses.csv", "drafts/idea.txt"]
    for name in [*theirs, ".secret", "unit1/__pycache__/x.pyc", "env/pyvenv.cfg"]:
        (old / name).parent.mkdir(exist_ok=True)
        (old / name).write_text(name)
    with (old / "film.mp4").open("wb") as film:
        film.truncate(60 * 2**20)
    listing = own_files(old)
    assert sorted(listing.left_out) == [".secret", "env", "film.mp4"]
    (top / "forestlab-work.zip").write_bytes(zips.pack(listing))
    assert b"film.mp4" in zipfile.ZipFile(top / "forestlab-work.zip").read(zips.LEFT_OUT)
    restore()
    assert [(top / name).read_text() for name in theirs] == theirs
    (top / "notes.md").unlink()
    (top / "unit1/helpers.py").write_text("newer")
    before = contents(top)
    restore()
    assert contents(top) == before


def test_a_hand_out_restores_but_never_its_own_zip(desk, tmp_path, monkeypatch):
    desk.solve("01_variance")
    hand_in("unit1")
    packed = (desk.folder / "unit1-work.zip").read_bytes()
    desk.write("01_variance", "variance", "newer = 1")
    (tmp_path / "unit1-work (1).zip").write_bytes(packed)
    monkeypatch.chdir(shutil.copytree(places.STUDENT_NOTEBOOKS / "unit2", tmp_path / "unit2"))
    before = contents(tmp_path)
    carry_forward("01_impurity")
    assert contents(tmp_path) == before
    restore("unit1-work.zip")
    assert "both are kept" in desk.said

    fresh = shutil.copytree(places.STUDENT_NOTEBOOKS / "unit1", tmp_path / "elsewhere/Week 1")
    (fresh / "unit1-work.zip").write_bytes(packed)
    monkeypatch.chdir(fresh)
    carry_forward("02_splits")
    assert "Loaded your own variance" in desk.said


@settings(
    derandomize=True,
    max_examples=30,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
@given(
    st.lists(
        st.sampled_from(["type", "stale save", "restore", "download", "relaunch"]), max_size=14
    )
)
def test_no_sequence_loses_work_or_breeds_copies(desk, tmp_path_factory, monkeypatch, steps):
    """Each "type" adds a cell. A stale tab holds the notebook as it was before the last restore."""

    def launch():
        cli.copy_missing(new := tmp_path_factory.mktemp("launch"))
        monkeypatch.chdir(new)
        return new, (new / FIRST).read_bytes()

    def typed_into(content, word):
        notebook = json.loads(content)
        notebook["cells"].append({"cell_type": "code", "metadata": {}, "source": word})
        return json.dumps(notebook).encode()

    (top, tab), words, downloads, stale_saves = launch(), [], [], 0
    for number, step in enumerate(steps):
        if step in ("type", "stale save"):
            words.append(f"typed_{number}_")
            base = tab if step == "stale save" else (top / FIRST).read_bytes()
            stale_saves += base != (top / FIRST).read_bytes()
            (top / FIRST).write_bytes(tab := typed_into(base, words[-1]))
        if step in ("restore", "download", "relaunch"):
            restore()
        if step in ("download", "relaunch"):
            downloads.append(zips.pack(own_files(top)))
            (top / "forestlab-work.zip").write_bytes(downloads[-1])
            restore()
        if step == "relaunch":
            top, tab = launch()
            (top / "forestlab-work.zip").write_bytes(downloads[-1])
            restore()
    restore()
    notebooks = [path.read_text() for path in top.glob("unit1/01_*")]
    assert all(any(word in text for text in notebooks) for word in words)
    assert len(notebooks) <= 1 + stale_saves


def test_a_download_that_only_adds_work_makes_no_copy(top):
    earlier = json.dumps(Notebook().without("total_variance")).encode()
    later = json.dumps(Notebook()).encode()
    for content in earlier, later, earlier + b" ":
        drop(top / "forestlab-work.zip", {FIRST: content})
        restore()
    assert [version_of(path.read_bytes()) for path in top.glob("unit1/01*")] == [version_of(later)]
