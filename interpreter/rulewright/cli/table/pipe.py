"""The table on a pipe: one command or answer on each line."""

import sys

from rulewright.cli.table.console import Console
from rulewright.cli.table.lines import report, run_line
from rulewright.errors import RulewrightError


def run_pipe(console: Console) -> bool:
    """Whether every line went well."""
    is_fine = True
    sys.stdout.flush()
    for number, data in enumerate(sys.stdin.buffer if sys.stdin else (), 1):
        place = f"line {number}: "
        try:
            is_fine &= run_line(console, data.decode("utf-8-sig"), place)
        except UnicodeDecodeError:
            report(RulewrightError("this line is not UTF-8 text", "Save the file as UTF-8."), place)
            is_fine = False
        if console.is_over:
            return is_fine
    if (question := console.game.question) and not console.file:
        message = f'the lines ended before "{question.prompt}" was answered'
        report(RulewrightError(message, "Add the answer, or `defaults`, on a line of its own."))
        return False
    return is_fine
