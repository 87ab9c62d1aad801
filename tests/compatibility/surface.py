"""Probes for the shape of what is public: Python's names and signatures, and the JSON Schemas."""

import inspect
import json
from functools import cache
from pathlib import Path

import rulewright
from compatibility.probes import attempt

#: The others are made only by the library, so their constructors are not public.
CONSTRUCTED = ("Limits", "RulewrightError", "CheckError", "Refused", "LimitError")
PROTOCOLS = ("__getitem__", "__len__", "__bool__", "__contains__")


def signature(function):
    found, needed = {}, []
    for index, parameter in enumerate(inspect.signature(function).parameters.values()):
        name, default = parameter.name, parameter.default
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            found[parameter.kind.name.lower()] = True
            continue
        if default is parameter.empty:
            default = "(needed)"
            needed.append(name if parameter.kind is parameter.KEYWORD_ONLY else index)
        shown = "Limits()" if default == rulewright.Limits() else repr(default)
        if parameter.kind is not parameter.KEYWORD_ONLY:
            found[f"argument {index}"] = shown
        if parameter.kind is not parameter.POSITIONAL_ONLY:
            found[f"{name}="] = shown
        if parameter.kind is parameter.POSITIONAL_OR_KEYWORD:
            found[f"place of {name}"] = index
    return found | {"needs": needed}


def raised(function, *arguments):
    try:
        function(*arguments)
    except rulewright.RulewrightError as error:
        return error
    raise AssertionError(f"{function} raised nothing")


@cache
def instances():
    """One of each public class, as some attributes exist only on an instance."""
    text = "kind Hero:\n  stat luck = 1\naction ask(hero: Hero):\n  say hero.luck\n"
    rules = rulewright.load("tests/examples/lantern.rules")
    game = rules.new_game(seed=1)
    ada = game.add("Ada")
    moves = game.moves(ada)
    with game.dice([1, 1]):
        result = game.do("check", actor=ada, trait="might")
    small = rulewright.loads(text).new_game()
    small.add("Hero")
    mistake = raised(rulewright.roll, "2d")
    found = [
        *(rules, game, ada, moves[0], result, result.question, result.events[0]),
        *(rulewright.dice("d6"), rulewright.odds("d6"), rulewright.simulate("d6", 9, jobs=1)),
        *(rulewright.Limits(), mistake, mistake.diagnostics[0], raised(small.answer, 1)),
        raised(small.run, 'require false else "no"'),
        raised(rulewright.roll, "1 + " * 9000 + "1"),
        raised(rulewright.loads(text.replace("luck", "fate")).restore, small.save()),
        rulewright.LimitError("steps", "too many"),
    ]
    return {type(thing).__name__: thing for thing in found}


def public_name(name):
    thing = getattr(rulewright, name)
    found = {"listed": name in rulewright.__all__}
    if not inspect.isclass(thing):
        return found | {"signature": signature(thing)}
    instance = instances()[name]
    if name in CONSTRUCTED:
        found["signature"] = signature(thing)
    for base in thing.__mro__[1:-1]:
        if base.__name__ in rulewright.__all__ or base.__module__ == "builtins":
            found[f"is a {base.__name__}"] = True
    inherited = {*dir(Exception), *dir(tuple)} if isinstance(instance, Exception | tuple) else ()
    for member in dir(instance):
        if (member in PROTOCOLS or not member.startswith("_")) and member not in inherited:
            value = attempt(getattr, instance, member)
            found[f".{member}"] = signature(value) if inspect.ismethod(value) else "attribute"
    return found


def schema(name):
    """What a schema allows, without the titles and definitions that only arrange it."""
    package = Path(rulewright.__file__).parent
    # A wheel carries the schemas inside the package, and a checkout keeps them at its top.
    path = next(package.rglob(name), package.parent.parent / "schemas" / name)
    document = json.loads(path.read_text(encoding="utf-8"))

    def outline(node, within):
        if not isinstance(node, dict):
            return {"anything": node}
        if reference := node.get("$ref"):
            target = document["$defs"][reference.rpartition("/")[2]]
            return {} if reference in within else outline(target, {*within, reference})
        found = {}
        for branch in node.get("anyOf", []) + node.get("oneOf", []):
            shape = outline(branch, within)
            tags = [shape.get(f".{tag}", {}) for tag in ("method", "kind")]
            values = [key for tag in tags for key in tag if key.startswith("=")]
            merge(found.setdefault(f"when {values[0]}", {}) if values else found, shape)
        for value in node.get("enum", [node["const"]] if "const" in node else []):
            found[f"={value}"] = True
        if "type" in node:
            found[f"{node['type']}"] = True
        for key, part in node.get("properties", {}).items():
            found[f".{key}"] = outline(part, within)
            found[f".{key}"]["required" if key in node.get("required", []) else "optional"] = True
        for key in ("items", "additionalProperties"):
            if node.get(key):
                found[key] = outline(node[key], within)
        return found

    return outline(document, set())


def merge(into, other):
    for key, value in other.items():
        if isinstance(value, dict):
            merge(into.setdefault(key, {}), value)
        else:
            into[key] = value
