import os
import re
import select
import subprocess
import sys

import pytest
from prompt_toolkit.application import create_app_session
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput

import rulewright
from rulewright.cli.table.console import Console
from rulewright.cli.table.lines import run_line
from rulewright.cli.table.prompt import TableCompleter, run_prompt

CTRL_C, CTRL_D = "\x03", "\x04"


@pytest.fixture
def console(cafe_file):
    rules = rulewright.load(cafe_file)
    console = Console(rules.new_game(seed=1), lambda: rules, None)
    assert run_line(console, "add eloise waiter")
    return console


def press(console, keys):
    with create_pipe_input() as keyboard, create_app_session(keyboard, DummyOutput()):
        keyboard.send_text(keys)
        run_prompt(console)


def completions(console, text):
    return [
        c.text for c in TableCompleter(console).get_completions(Document(text), CompleteEvent())
    ]


@pytest.mark.parametrize(
    ("text", "offered"),
    [
        ("rel", ["reload"]),
        ("/sh", ["sheet"]),
        ("BLES", ["hurt"]),
        ("add garç", ["Waiter"]),
        ("sheet é", ["Eloise"]),
        ("eloise gr", ["greet"]),
        ("odds feel eloise col", ["cross"]),
        ("feel(eloise, ca", ["calm"]),
        ("eloise.he", ["health"]),
        ("end ", ["turn", "scene"]),
    ],
)
def test_completion(console, text, offered):
    assert completions(console, text) == offered


def test_completion_of_an_answer(console):
    run_line(console, "ponder eloise")
    assert completions(console, "ser") == ["calm"]


def test_ctrl_c_drops_the_line_and_ctrl_d_leaves(console, capsys):
    press(console, f"hurt eloise 9{CTRL_C}hurt eloise 2\r{CTRL_D}")
    assert console.game.entity("Eloise")["health"] == 38
    assert "To leave" in capsys.readouterr().out


def test_ctrl_c_in_the_middle_of_an_answer_keeps_the_question(console, monkeypatch):
    def interrupted(_, **options):
        console.game.undo()
        raise KeyboardInterrupt

    run_line(console, "ponder eloise")
    monkeypatch.setattr(console.game, "answer", interrupted)
    press(console, "calm\rquit\r")
    assert console.game.question.prompt == "How?"


@pytest.mark.parametrize(
    ("flags", "name"), [(["--trace"], b"Waiter"), ([], "Garçon de café".encode())]
)
def test_a_real_terminal_is_greeted_and_has_history(cafe_file, flags, name):
    pty = pytest.importorskip("pty")
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "rulewright", "play", cafe_file, *flags]
    settings = {**os.environ, "TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}

    def after(wanted, keys):
        seen = b""
        while not re.search(wanted, seen, re.S):
            assert select.select([ours], [], [], 30)[0], seen
            seen += os.read(ours, 4096)
        os.write(ours, keys)

    process = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=settings)
    try:
        after(b"You can add.*>", b"add waiter\r")
        after(name + b" joins.*>", b"\x1b[A")
        after(b"add waiter", b"\r")
        after(name + b" 2 joins.*>", CTRL_D.encode())
        assert process.wait(30) == 0
    finally:
        process.kill()
        os.close(ours)
        os.close(theirs)
