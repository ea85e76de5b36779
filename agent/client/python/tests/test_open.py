import os
import signal
import subprocess
import sys
import time

import pytest

import aurum


@pytest.fixture
def folder(home):
    (home / "-data").mkdir()
    (home / "-data/cities.csv").write_text("id,city\n1,Cork\n2,Oslo\n")
    return home / "-data"


@pytest.fixture
def temporary(home, monkeypatch):
    (home / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(home / "tmp"))
    return home / "tmp"


def test_closing_leaves_nothing(folder, temporary, home, monkeypatch):
    monkeypatch.chdir(home)
    before = set(home.rglob("*"))
    with aurum.open("-data") as catalog:
        assert len(catalog.sql("SELECT * FROM cities")) == 2
        assert os.listdir(temporary)
    assert set(home.rglob("*")) == before
    with pytest.raises(aurum.AurumError, match="closed"):
        catalog.tables()


def test_a_dropped_catalog_stops_its_agent(folder, temporary):
    assert len(aurum.open(folder).sql("SELECT * FROM cities")) == 2
    assert not os.listdir(temporary)


def test_the_agent_outlives_an_interrupt_but_not_a_killed_python(folder, temporary):
    program = f"""
import aurum, os, signal
catalog = aurum.open({str(folder)!r})
signal.signal(signal.SIGINT, lambda *_: None)
os.killpg(0, signal.SIGINT)
print(len(catalog.tables()), flush=True)
os.kill(os.getpid(), signal.SIGKILL)
"""
    ended = subprocess.run([sys.executable, "-c", program], capture_output=True, start_new_session=True)
    assert (ended.returncode, ended.stdout) == (-signal.SIGKILL, b"1\n")
    deadline = time.monotonic() + 60
    while os.listdir(temporary):
        assert time.monotonic() < deadline, "the agent never cleaned up"
        time.sleep(0.01)


def test_a_data_dir_keeps_notes(folder, home):
    with aurum.open(folder, data_dir=home / "kept") as catalog:
        catalog.note("cities", "Where we sell")
    with aurum.open(folder, data_dir=home / "kept") as catalog:
        assert catalog.notes("cities")[0].text == "Where we sell"


def test_an_unreadable_table_warns(folder):
    (folder / "broken.parquet").write_text("not Parquet")
    with pytest.warns(aurum.AurumWarning, match="broken"), aurum.open(folder) as catalog:
        assert catalog.describe("cities").table.rows == 2


def test_failures_to_start_name_their_cause(home, monkeypatch):
    with pytest.raises(aurum.AurumError, match=r"did not start: .*nowhere"):
        aurum.open(home / "nowhere")
    monkeypatch.setenv("PATH", str(home))
    with pytest.raises(aurum.AurumError, match="not on the PATH"):
        aurum.open(home)
