"""`forestlab start`. The browser tests cover the JupyterLab that it opens."""

from pathlib import Path

import pytest

from forestlab import cli, places
from forestlab.outline import LESSONS


@pytest.fixture
def launches(tmp_path, monkeypatch):
    launches = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(cli, "open_lab", lambda *launch: launches.append(launch))
    return launches


def test_it_copies_what_is_missing_and_overwrites_nothing(launches):
    cli.main(["start"])
    edited, deleted, *_ = paths = [Path("my-work", one.unit, one.file) for one in LESSONS]
    assert sorted(path for path in Path().rglob("*") if path.is_file()) == paths
    original = deleted.read_bytes()
    edited.write_text("my work, even if damaged")
    deleted.unlink()
    cli.main(["start"])
    assert edited.read_text() == "my work, even if damaged"
    assert deleted.read_bytes() == original


@pytest.mark.parametrize("words, folder", [([], "my-work"), (["my course"], "my course")])
def test_further_arguments_go_to_jupyterlab(launches, words, folder):
    cli.main(["start", *words, "--port", "9000"])
    assert launches == [(Path(folder), ["--port", "9000"])]


def test_a_folder_that_cannot_be_made_is_a_plain_error(launches):
    Path("taken").write_text("a file")
    with pytest.raises(SystemExit, match="cannot copy the notebooks to taken"):
        cli.main(["start", "taken"])
    assert not launches


def test_it_refuses_the_courses_own_folders(launches, capsys):
    with pytest.raises(SystemExit):
        cli.main(["start", str(places.SOLUTIONS)])
    assert "Choose another folder" in capsys.readouterr().err and not launches
