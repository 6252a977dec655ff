import os
from pathlib import Path

import pytest
from harness import ROOT, Show
from sanitizers import name_frames

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "vitrine-build"
# Files with long tests, which must not be left to run alone at the end.
FIRST = ("vm_visitors vm_screens vm_cec vm_planes vm_sound "
         "model soak install mqtt video helpers unattended").split()

os.environ.update(
    LSAN_OPTIONS=f"suppressions={ROOT}/tests/leaks.supp:print_suppressions=0",
    UBSAN_OPTIONS="print_stacktrace=1",
    # It misreads the TLS of loaded drivers, and crashes. Naming the frames of the leaks that it
    # then suppresses would double the cost of a short run.
    ASAN_OPTIONS="intercept_tls_get_addr=0:symbolize=0",
    G_SLICE="always-malloc",
    LP_NUM_THREADS="0",  # the tests themselves run side by side
    MESA_SHADER_CACHE_DIR=str(CACHE / "mesa"),
)
CACHE.mkdir(parents=True, exist_ok=True)
for name in "DISPLAY", "WAYLAND_DISPLAY", "NOTIFY_SOCKET", "CACHE_DIRECTORY", "STATE_DIRECTORY":
    os.environ.pop(name, None)


def pytest_collection_modifyitems(items):
    places = {f"test_{name}.py": place for place, name in enumerate(FIRST)}
    items.sort(key=lambda item: places.get(item.path.name, len(places)))


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(call):
    report = (yield).get_result()
    if report.failed and call.excinfo and (frames := name_frames(str(call.excinfo.value))):
        report.sections.append(("The sanitizer's frames", frames))


@pytest.fixture(autouse=True)
def private_home(tmp_path, monkeypatch):
    for name in "XDG_CACHE_HOME", "XDG_STATE_HOME", "XDG_RUNTIME_DIR":
        (tmp_path / name.lower()).mkdir(mode=0o700)
        monkeypatch.setenv(name, str(tmp_path / name.lower()))


@pytest.fixture
def show(tmp_path):
    return Show(tmp_path)
