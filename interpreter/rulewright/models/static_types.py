"""Generates `documents/`, the `TypedDict`s of the models that Python hosts are given as data.

So a host's type checker knows each key, and no run has to import pydantic for it.
"""

from collections.abc import Iterable
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Literal, Union, get_args, get_origin

from pydantic import BaseModel

from rulewright.models import description, events, shapes

FOLDER = Path(__file__).parent.parent / "documents"
_HEADER = '"""Written by `python -m rulewright.models`, from `models/{}.py`. Do not edit."""'
_WIDTH = 100


class _Module:
    def __init__(self, name: str, all_modules: dict[str, "_Module"]) -> None:
        self.name, self._modules = name, all_modules
        self.typing, self.siblings = {"TypedDict"}, set[str]()
        self.blocks: list[str] = []
        self._begun: set[type] = set()
        self._done: set[type] = set()

    def spelt(self, of: object) -> str:
        origin, parts = get_origin(of), get_args(of)
        if origin is Annotated:
            return self.spelt(parts[0])
        if origin is Literal:
            self.typing.add("Literal")
            return f"Literal[{_quoted(parts)}]"
        if origin in (Union, UnionType):
            return " | ".join(map(self.spelt, parts))
        if origin:
            return f"{origin.__name__}[{', '.join(map(self.spelt, parts))}]"
        assert isinstance(of, type), of
        if issubclass(of, BaseModel):
            return self._reference(of)
        if of.__name__ == "Any":
            self.typing.add("Any")
        return "None" if of is NoneType else of.__name__

    def _reference(self, model: type[BaseModel]) -> str:
        name = model.__module__.rpartition(".")[2]
        if name != self.name:
            self.siblings.add(name)
            home = self._modules.setdefault(name, _Module(name, self._modules))
            return f"{name}.{home.spelt(model)}"
        if model not in self._begun:
            self._begun.add(model)
            self._declare(model)
            self._done.add(model)
        return model.__name__ if model in self._done else f'"{model.__name__}"'

    def _declare(self, model: type[BaseModel]) -> None:
        model.model_rebuild()
        lines = [f"class {model.__name__}(TypedDict):"]
        for name, field in model.model_fields.items():
            spelt = self.spelt(field.annotation)
            if not field.is_required():
                # These models leave such a key out, and never give it as null.
                self.typing.add("NotRequired")
                spelt = f"NotRequired[{spelt.removesuffix(' | None')}]"
            if len(line := f"    {name}: {spelt}") > _WIDTH:
                line = f"    {name}: {_tall_literal(get_args(field.annotation), '    ')}"
            lines.append(line)
        self.blocks.append("\n".join(lines))

    def text(self) -> str:
        head = [_HEADER.format(self.name), f"from typing import {', '.join(sorted(self.typing))}"]
        if self.siblings:
            head.append(f"from rulewright.documents import {', '.join(sorted(self.siblings))}")
        return "\n\n\n".join(["\n\n".join(head), *self.blocks]) + "\n"


def _quoted(words: Iterable[str]) -> str:
    return ", ".join(f'"{word}"' for word in words)


def _tall_literal(words: Iterable[str], indent: str = "") -> str:
    return "Literal[\n" + "".join(f'{indent}    "{word}",\n' for word in words) + f"{indent}]"


def type_files() -> dict[str, str]:
    """The text that each generated file of `documents/` should hold, by its name."""
    modules: dict[str, _Module] = {}
    top = _Module("", modules)
    for root in (description.Description, events.View, events.Event, shapes.Input):
        top.spelt(root)
    sorts = get_args(get_args(events.Event)[0])
    union = "\n    | ".join(sort.__name__ for sort in sorts)
    kinds = [kind for sort in sorts for kind in get_args(sort.model_fields["kind"].annotation)]
    modules["events"].blocks.append(
        f"Event = (\n    {union}\n)\nEventKind = {_tall_literal(kinds)}"
    )
    return {f"{name}.py": module.text() for name, module in modules.items()}
