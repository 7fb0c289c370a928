"""The manual's commands run, its outputs are real, and its links lead somewhere.

A block opened with ```sh holds commands, one with title="NAME" a file that they need, and one with title="output" what
the command before it prints. test_mistakes.py runs the blocks opened with ```diff.
"""

import os
import re
import subprocess

import pytest
from conftest import PROGRAM, ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r'^```(\w*)(?: title="([^"]+)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def without_residual(text):
    return re.sub(r"residual [^)]+", "", text)


@every_page
def test_commands(meshmul, page):
    (meshmul.folder / "meshmul").symlink_to(PROGRAM)
    (meshmul.folder / "experiments").symlink_to(ROOT / "experiments")
    environment = {**os.environ, "PATH": f"{meshmul.folder}:{os.environ['PATH']}"}
    printed = None
    for language, title, text in BLOCK.findall(page.read_text()):
        if title == "output":
            assert without_residual(printed) == without_residual(text)
        elif title:
            meshmul.write(title, text)
        elif language == "sh":
            for line in text.replace("\\\n", " ").splitlines():
                if re.match(r"(\./)?meshmul ", line):
                    done = subprocess.run(["bash", "-o", "pipefail", "-c", line], cwd=meshmul.folder, env=environment,
                                          stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=300)
                    assert done.returncode == 0, f"{line}\n{done.stderr}"
                    printed = done.stdout


@every_page
def test_links(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", BLOCK.sub("", page.read_text()))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_setting_is_in_the_reference(meshmul):
    record = list(meshmul.run(algorithm="fox", n=1, p=1))
    reference = (ROOT / "docs" / "settings.md").read_text()
    assert [name for name in record[1:record.index("status")] if f"`{name}`" not in reference] == []


def test_the_worked_algorithm_is_the_one_that_is_compiled():
    source = (ROOT / "algorithms" / "methods" / "ring.cpp").read_text()
    shown = [text for language, _, text in BLOCK.findall((ROOT / "docs" / "architecture.md").read_text())
             if language == "cpp"]
    assert shown and all(text in source for text in shown)
