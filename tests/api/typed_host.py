"""For mypy, which checks this file. Each `type: ignore` is a slip that it must go on finding."""

import json

import rulewright


def sound(game: rulewright.Game) -> int:
    view, described = game.view("gm"), game.ruleset.describe()
    total: int = view["entities"][0]["fields"]["grit"]["maximum"] + len(described["actions"])
    for event in game.latest.events:
        if event.kind == "roll":
            total += event.data["total"]
        if (data := event.to_json())["kind"] == "change":
            total += len(data["field"])
    return total + len(json.dumps(view))


def slips(event: rulewright.Event, view: rulewright.View, rules: rulewright.Description) -> object:
    return [
        event.kind == "rol",  # type: ignore[comparison-overlap]
        view["entites"],  # type: ignore[typeddict-item]
        view["entities"][0]["name"] + 1,  # type: ignore[operator]
        rules["actions"][0]["parameters"][0]["shape"]["form"] == "integer",  # type: ignore[comparison-overlap]
    ]
