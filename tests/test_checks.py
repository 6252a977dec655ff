"""The project's own checks can fail."""
import shutil
import subprocess

import pytest
from harness import ROOT
from remote import make_folder
from sanitizers import name_frames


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


@pytest.mark.skipif(not shutil.which("clang-tidy"), reason="`make lint` installs clang-tidy")
def test_a_file_that_passed_is_looked_at_again_when_anything_changes(tmp_path):
    def passes(*options, **files):
        make_folder(tmp_path, {**good, **files})
        return subprocess.run([ROOT / ".ci/tidy", *options], input=b"a.c\n", cwd=tmp_path,
                              capture_output=True).returncode == 0

    checks = "{Checks: '-*,%s', WarningsAsErrors: '*', HeaderFilterRegex: '.*'}"
    good = {".clang-tidy": checks % "misc-redundant-expression",
            "a.c": '#include "a.h"\nint f(int x, int y, int z) { return x == OTHER; }\n',
            "a.h": "#define OTHER y\nint g(int x) { return x == x; } // NOLINT\n"}
    assert passes() and passes()
    for _ in range(2):
        assert not passes(**{"a.h": good["a.h"].replace("NOLINT", "")})
    assert not passes(**{"a.c": good["a.c"].replace("OTHER", "x")})
    assert not passes(**{".clang-tidy": checks % "misc-unused-parameters"})
    assert not passes("-Dz=y")
    assert passes()


def test_a_leak_is_reported_and_its_line_is_found(tmp_path):
    make_folder(tmp_path, {"a.c": "#include <stdlib.h>\nint main(void) {\n"
                                  "for (int i = 0; i < 9; i++) malloc(7);\n}\n"})
    subprocess.run(["cc", "-g", "-w", "-fno-builtin", "-fsanitize=address,undefined", "a.c"],
                   cwd=tmp_path, check=True)
    done = subprocess.run([tmp_path / "a.out"], capture_output=True, text=True)
    assert done.returncode != 0 and "LeakSanitizer" in done.stderr
    assert f"#1 main at {tmp_path}/a.c:3" in name_frames(done.stderr)
