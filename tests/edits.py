"""Edits to a file's bytes, by tests/tools/edit-file.c."""
import base64
import json
import re
import subprocess
from types import SimpleNamespace

import pytest
from harness import BUILD


@pytest.fixture(name="edit")
def edit_fixture():
    """edit(path, bytes, op=...) gives the tool's answer. One process serves a whole test."""
    with subprocess.Popen([BUILD / "edit-file"], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          encoding="utf-8") as tool:
        def edit(path, content, **change):
            content = content.encode() if isinstance(content, str) else content
            request = {"path": path, "bytes": base64.b64encode(content).decode()}
            print(json.dumps(request | ({"edit": change} if change else {})), file=tool.stdin,
                  flush=True)
            answer = SimpleNamespace(**json.loads(tool.stdout.readline()))
            answer.bytes = base64.b64decode(answer.bytes)
            assert not answer.error or answer.bytes == content
            return answer
        yield edit
    assert tool.returncode == 0


def lines_of(text):
    """Pairs of a line and its end."""
    return re.findall(r"(?!\Z)([^\r\n]*)(\r\n|\r|\n|\Z)", text.removeprefix("\ufeff"))


def save(random, lines):
    """As some editor would: with or without a BOM and a last line end, in one kind or in all."""
    ends = random.choice([["\n"], ["\r\n"], ["\r"], ["\n", "\r\n", "\r"]])
    text = ""
    for line in lines:
        end = random.choice(ends)
        text += line + ("\r\n" if text.endswith("\r") and line + end == "\n" else end)
    if lines and lines[-1] and random.random() < 0.3:
        text = text.rstrip("\r\n")
    return random.choice(["", "\ufeff"]) + text


def assert_saved_alike(old, new):
    assert new.startswith("\ufeff") == old.startswith("\ufeff")
    ends = {end for _, end in lines_of(old)} - {""}
    assert len(ends) != 1 or {end for _, end in lines_of(new)} - {""} <= ends
