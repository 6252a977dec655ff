"""The project's own checks can fail."""
import subprocess

import pytest
from harness import ROOT
from remote import make_folder


def rooms(folder, files):
    make_folder(folder / "src", files)
    done = subprocess.run([ROOT / ".ci/check-rooms"], cwd=folder, capture_output=True, text=True)
    assert done.returncode == bool(done.stderr)
    return done.stderr


def ring(names):
    """No header includes another, so it is a circle only if a .c and its .h are one."""
    return {**{f"base/{name}.h": "" for name in names},
            **{f"base/{name}.c": f'#include "base/{after}.h"\n'
               for name, after in zip(names, names[1:] + names[0])}}


def test_small_circles_may_lead_to_each_other(tmp_path):
    assert rooms(tmp_path, {**ring("abcd"), **ring("wxyz"), "base/a.h": '#include "w.h"'}) == ""


@pytest.mark.parametrize("files", [
    ring("abcde"), {**ring("abc"), **ring("de"), "base/a.h": '#include "d.h"',
                    "base/e.h": '#include "base/b.h"'}])
def test_a_circle_of_five_is_named(tmp_path, files):
    assert rooms(tmp_path, {**files, "base/user.c": '#include "base/a.h"'}) == (
        "5 files include each other in a circle, and at most 4 may: "
        + " ".join(f"src/base/{name}" for name in "abcde") + "\n")


@pytest.mark.parametrize("files, words", [
    ({"base/a.c": '#include "gfx/gfx.h"'}, "src/base/a.c: base may not include from gfx"),
    ({"base/a.c": '#include "../gfx/b.h"', "gfx/b.h": ""}, "base may not include from gfx"),
    ({"attic/a.c": ""}, "attic is not in the table"),
    ({"base/a.c": "\n" * 601}, "src/base/a.c: over 600 lines"),
    ({"gfx/a.c": '#include "base/b.h"', "base/b.h": "", "gfx/base/b.h": ""}, "may mean")])
def test_other_faults_of_rooms(tmp_path, files, words):
    assert words in rooms(tmp_path, files)
