"""The page's tests must pass where the browsers are snaps, as on Ubuntu."""

import os
import shutil
import subprocess

import pytest
from conftest import ROOT

PAGE = ROOT / "experiments/report/page"

# As in a snap, /tmp is the browser's own, and so is all of the home but its folders that are not hidden. The checkout
# may be out of its sight too.
CONFINED = """#!/bin/bash
exec unshare --map-root-user --mount bash -ec '
  cd "$HOME"
  mount -t tmpfs none "{checkout}"
  mount -t tmpfs none /tmp
  mkdir -p "$HOME"
  for folder in */; do
    mkdir "$HOME/$folder"
    mount --no-canonicalize --bind "$folder" "$HOME/$folder"
  done
  touch started-{name}
  TMPDIR=/tmp exec "$0" "$@"' {browser} "$@"
"""


def test_both_browsers_open_pages_and_chromium_saves_a_file(tmp_path):
    if shutil.which("snap") or subprocess.run(["unshare", "--map-root-user", "--mount", "true"]).returncode != 0:
        pytest.skip("the browsers are snaps already, or nothing can be confined here")
    home, tools = tmp_path / "home", tmp_path / "tools"
    (home / "Documents").mkdir(parents=True)
    tools.mkdir()
    for name in "snap", "chromium", "firefox-esr":
        (tools / name).write_text(CONFINED.format(checkout=ROOT, name=name, browser=shutil.which(name)))
        (tools / name).chmod(0o755)

    subprocess.run(["npm", "run", "--silent", "tools"], cwd=PAGE, check=True)
    environment = {**os.environ, "HOME": str(home), "PATH": f"{tools}:{os.environ['PATH']}"}
    del environment["XDG_CACHE_HOME"]  # Firefox needs a real one
    subprocess.run([PAGE / "node_modules/.bin/playwright", "test", "elsewhere", "--grep", "see the same files"],
                   env=environment, cwd=PAGE, check=True)
    assert sorted(file.name for file in home.glob("[!.]*")) == ["Documents", "started-chromium", "started-firefox-esr"]
