"""`rulewright translate`"""

import argparse
from pathlib import Path

from rulewright import metering, resources
from rulewright.api.loading import load
from rulewright.api.ruleset import machine_of
from rulewright.cli.inputs import counted
from rulewright.cli.limits import add_limits, limits_of
from rulewright.cli.parser import Parser
from rulewright.cli.rulesets import add_root, root_of
from rulewright.cli.terminal import print_line
from rulewright.errors import RulewrightError
from rulewright.files import write_whole
from rulewright.translations.catalogues import Shelf, required_code
from rulewright.translations.updating import updated


def configure(parser: Parser) -> None:
    parser.add_argument("ruleset", metavar="RULESET", help="a .rules file")
    parser.add_flag("--lang", "LANG", "the language to translate into, such as fr", required=True)
    add_root(parser)
    add_limits(parser)


def run(arguments: argparse.Namespace) -> int:
    name, code, limits = arguments.ruleset, required_code(arguments.lang), limits_of(arguments)
    if name in resources.bundled_rulesets() and not Path(name).is_file():
        # An upgrade would wipe out whatever was written among the installed files.
        copy = f"{resources.bundled_rulesets()[name]}"
        message = f"`{name}` is a bundled ruleset, and its catalogues are installed with it"
        raise RulewrightError(message, f"Copy {copy}, and translate the copy.", code="file")
    with metering.request(limits):
        program = machine_of(load(name, limits=limits, root=root_of(name, arguments))).program
        shelf, file = Shelf(program, limits), program.files[-1]
        path = shelf.path(file, code)
        assert path
        update = updated(program, code, limits)
    write_whole(path, update.data)
    total = counted(update.translated + update.fuzzy + update.missing, "text")
    parts = [f"{update.missing} to translate"]
    parts += [f"{update.fuzzy} to read over (fuzzy)"] * bool(update.fuzzy)
    parts += [f"{update.set_aside} set aside at the end (#~)"] * bool(update.set_aside)
    print_line(f"Wrote {shelf.name(file, path)}: {total}, {', '.join(parts)}.")
    return 0
