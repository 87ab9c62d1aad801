"""`roll`, `odds` and `simulate` as whole processes, on pipes and on a terminal."""

import json
import os
import select
import signal
import subprocess
import sys

import pytest

pty = pytest.importorskip("pty")

PATIENCE = 60


def started(*words, environment=(), **streams):
    plain = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
    return subprocess.Popen(
        [sys.executable, "-m", "rulewright", *words],
        env={**plain, "TERM": "xterm", "PYTHONIOENCODING": "utf-8", **dict(environment)},
        start_new_session=True,
        # A test runner in the background may have been told to ignore Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **streams},
    )


class Screen:
    def __init__(self):
        self.reader, self.writer = pty.openpty()
        self.shown = b""

    def read(self, until):
        while until not in self.shown:
            assert select.select([self.reader], [], [], PATIENCE)[0], self.shown
            self.shown += os.read(self.reader, 65536)

    def everything(self):
        os.write(self.writer, b"THE END")
        self.read(b"THE END")
        return self.shown


@pytest.fixture
def screen():
    screen = Screen()
    yield screen
    os.close(screen.reader)
    os.close(screen.writer)


def interrupted(screen, *words, after):
    """Presses Ctrl-C, which reaches the whole process group, once the screen shows progress."""
    with started(*words, stderr=screen.writer) as process:
        try:
            screen.read(after)
            os.killpg(process.pid, signal.SIGINT)
            out, _ = process.communicate(timeout=PATIENCE)
        finally:
            process.kill()
    assert process.returncode == 130
    assert b"Traceback" not in screen.everything()
    return out


@pytest.mark.parametrize("command", ["roll", "odds"])
@pytest.mark.parametrize("no_colour", ["", "1"])
def test_colour_on_a_terminal_unless_refused(screen, command, no_colour):
    process = started(command, "2d6", stdout=screen.writer, environment={"NO_COLOR": no_colour})
    assert process.communicate(timeout=PATIENCE)[1] == b""
    assert (b"\x1b[" in screen.everything()) == (not no_colour)


def test_a_pipe_gets_plain_text_in_its_own_encoding():
    process = started("simulate", "2d6", "-n", "99", environment={"PYTHONIOENCODING": "ascii"})
    out, err = process.communicate(timeout=PATIENCE)
    assert b"###" in out
    assert b"+/-" in out
    assert (b"\x1b" in out, b"\\" in out, err) == (False, False, b"")


@pytest.mark.parametrize("words", [("roll", "2d6"), ("odds", "1d9999", "--csv")])
def test_a_closed_pipe_is_no_error(words):
    reader, writer = os.pipe()
    os.close(reader)
    process = started(*words, stdout=writer)
    os.close(writer)
    assert (process.communicate(timeout=PATIENCE)[1], process.returncode) == (b"", 141)


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_ctrl_c_prints_the_simulation_so_far(screen, jobs):
    words = ("simulate", "2d6", "-n", "1e12", "--jobs", jobs, "--json")
    document = json.loads(interrupted(screen, *words, after=b"left"))
    assert 0 < document["runs"] == sum(outcome["count"] for outcome in document["outcomes"])
    assert b"Stopped early" in screen.shown


def test_ctrl_c_prints_the_odds_that_are_done(screen):
    long_work = "sum([(1d1000 * 1d1000) mod (997 + n) for n in 1..99])"
    assert b"mean 7" in interrupted(screen, "odds", "2d6", long_work, after=b"case 2 of 2")
