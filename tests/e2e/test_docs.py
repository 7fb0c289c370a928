"""The manual's commands run, its outputs are real, and its links lead somewhere.

A block opened with ```sh holds commands, which succeed, or exit with status 1 if they end in the comment "# fails". A
block with title="NAME" is a file that they need. One with title="output" is all that the command before it prints, and
one with title="excerpt" has some of its lines, in order. test_mistakes.py runs the blocks opened with ```diff.
"""

import os
import re
import subprocess

import pytest
from conftest import PROGRAM, ROOT

REFERENCE = ROOT / "docs" / "reference"
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
STUDIES = sorted((ROOT / "experiments" / "studies").glob("*.json"))
BLOCK = re.compile(r'^```(\w*)(?: title="([^"]+)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def without_residual(text):
    return re.sub(r"residual [^)]+", "", text)


def prose(page):
    return BLOCK.sub("", page.read_text())


def links(page):
    """The file and the anchor of each link within the repository."""
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        yield (page.parent / target).resolve() if target else page, anchor


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@every_page
def test_commands(meshmul, page):
    (meshmul.folder / "meshmul").symlink_to(PROGRAM)
    (meshmul.folder / "experiments").symlink_to(ROOT / "experiments")
    environment = {**os.environ, "PATH": f"{meshmul.folder}:{os.environ['PATH']}"}
    done = None
    for language, title, text in BLOCK.findall(page.read_text()):
        if title == "output":
            assert without_residual(done.stdout) == without_residual(text)
        elif title == "excerpt":
            printed = iter((done.stdout + done.stderr).splitlines())
            for line in filter(None, text.splitlines()):
                assert line in printed, done.stdout + done.stderr
        elif title:
            meshmul.write(title, text)
        elif language == "sh":
            for line in text.replace("\\\n", " ").splitlines():
                if line != "tests/run":
                    done = subprocess.run(["bash", "-o", "pipefail", "-c", line], cwd=meshmul.folder, env=environment,
                                          stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=300)
                    assert done.returncode == (1 if "# fails" in line else 0), f"{line}\n{done.stderr}"


@every_page
def test_links(page):
    assert [f"{file}#{anchor}" for file, anchor in links(page)
            if not file.exists() or anchor and anchor not in anchors(file)] == []


def test_the_readme_links_to_every_page():
    assert set(PAGES[1:]) <= {file for file, _ in links(PAGES[0])}


def test_every_setting_is_in_the_reference(meshmul):
    record = list(meshmul.run(algorithm="fox", n=1, p=1))
    reference = (REFERENCE / "settings.md").read_text()
    assert [name for name in record[1:record.index("status")] if f"`{name}`" not in reference] == []


def test_every_study_has_its_question_in_the_reference():
    named = " ".join(re.findall(r"^\*\*(`.*?`): ", prose(REFERENCE / "studies.md"), re.MULTILINE))
    assert sorted(re.findall(r"`(.+?)`", named)) == sorted(file.stem for file in STUDIES)


# test_course_studies.py runs the studies of programs.
@pytest.mark.parametrize("name", [file.stem for file in STUDIES if '"program"' not in file.read_text()])
def test_a_study_of_the_matrix_product_runs(meshmul, name):
    meshmul("sweep", name)


def test_the_worked_algorithm_is_the_one_that_is_compiled():
    source = (ROOT / "algorithms" / "methods" / "ring.cpp").read_text()
    shown = [text for language, _, text in BLOCK.findall((REFERENCE / "architecture.md").read_text())
             if language == "cpp"]
    assert shown and all(text in source for text in shown)
