"""The commands' argument parser, which lets a query or a flag's value begin with a minus sign."""

import argparse
import re
from collections.abc import Iterable
from typing import Any, NoReturn

#: `-1d4`, `-d6`, `-1,0,1`, `-roll d6`, `-Ada.might`; but no mistyped flag, and not `-rmy.rules`.
_BEGINS_WITH_MINUS = re.compile(r"-(?!-|.*\.rules$)(\d|[dD][\d%fF]|.*[ (\[{.])")
#: Put before such a word, so that `argparse` takes it for no flag. No real argument can hold it.
_MARK = "\0"
JSON_HELP = "print JSON"


class Parser(argparse.ArgumentParser):
    _flags_with_values: tuple[str, ...] = ()

    def add_argument(self, *names: str, **settings: Any) -> argparse.Action:
        action = super().add_argument(*names, **settings)
        self._flags_with_values += tuple(action.option_strings) if action.nargs != 0 else ()
        return action

    def add_flag(self, flag: str, metavar: str, help: str, **settings: Any) -> None:
        self.add_argument(flag, metavar=metavar, help=help, **settings)

    def add_switch(self, flag: str, help: str) -> None:
        self.add_argument(flag, action="store_true", help=help)

    def add_repeatable(self, flag: str, metavar: str, help: str, **settings: Any) -> None:
        self.add_flag(flag, metavar, help, action="append", default=[], **settings)

    def add_json(self) -> None:
        self.add_switch("--json", JSON_HELP)

    def add_seed(self) -> None:
        self.add_flag("--seed", "N", "throw the same dice each time", type=int)

    def add_formats(self, formats: Iterable[str]) -> None:
        """JSON must be one of them."""
        about = "how to print the result (text, if left out)"
        self.add_argument("--format", choices=list(formats), default="text", help=about)
        self.add_argument(
            "--json", dest="format", action="store_const", const="json", help=JSON_HELP
        )

    def add_queries(self, help: str) -> None:
        self.set_defaults(has_queries=True)
        self.add_argument("queries", metavar="QUERY", nargs="+", type=_unmarked, help=help)

    def parse(self, words: list[str]) -> argparse.Namespace:
        marked: list[str] = []
        for word in words:
            if not (self.get_default("has_queries") and _BEGINS_WITH_MINUS.match(word)):
                marked.append(word)
            elif marked and marked[-1] in self._flags_with_values:
                marked[-1] += f"={word}"
            else:
                marked.append(_MARK + word)
        return self.parse_intermixed_args(marked, argparse.Namespace(usage_error=self.error))

    def error(self, message: str) -> NoReturn:
        super().error(message.replace(_MARK, ""))


def _unmarked(word: str) -> str:
    return word.removeprefix(_MARK)
