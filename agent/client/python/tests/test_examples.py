import re
import shutil
import subprocess
import sys

import nbformat
import pytest
from nbclient import NotebookClient


def test_the_notebook_ends_in_a_chart(project):
    notebook = nbformat.read(project / "examples/revenue.ipynb", as_version=4)
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": project / "examples"}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any("<svg" in output.get("data", {}).get("text/html", "") for output in outputs)
    assert any("image/png" in output.get("data", {}) for output in outputs)
    assert not [output for output in outputs if "Warning" in output.get("text", "")]


@pytest.mark.parametrize("page", ["python.md", "integrations.md"])
def test_the_manuals_examples_run(project, monkeypatch, serve, page):
    monkeypatch.setenv("AURUM_ADDR", serve("")[0])  # no example may reach an agent that the user runs
    monkeypatch.chdir(project)
    blocks = re.findall(r"(?ms)^```python\n(.*?)^```", (project / "docs" / page).read_text())
    names = {}
    exec("\n".join(blocks), names)
    with names["catalog"] as catalog:
        assert catalog.tables()


@pytest.mark.parametrize("origin", ["checkout", "git"])
def test_it_installs_and_needs_no_other_package(project, tmp_path, origin):
    folder = "agent/client/python"
    requirement = str(project / folder)
    if origin == "git":  # a repository of the files as they are now, committed or not
        clone = tmp_path / "clone"
        shutil.copytree(project / folder, clone / folder, ignore=shutil.ignore_patterns(".*", "__pycache__"))
        for command in ["init"], ["add", "."], ["-c", "user.name=t", "-c", "user.email=t@example.org", "commit", "-m", "t"]:
            subprocess.run(["git", "-C", clone, *command], check=True)
        requirement = f"git+{clone.as_uri()}#subdirectory={folder}"
    target = tmp_path / "installed"
    subprocess.run([sys.executable, "-m", "pip", "install", "--target", target, requirement], check=True)
    assert (target / "aurum/py.typed").exists()
    program = f"""
import aurum
rows = aurum.open({str(project / "examples/data/sales")!r}).sql("SELECT 1")
print(list(rows))
rows.to_polars()
"""
    ended = subprocess.run([sys.executable, "-S", "-c", program], cwd=target, capture_output=True, text=True)
    assert ended.stdout == "[(1,)]\n"
    assert "pip install polars" in ended.stderr
