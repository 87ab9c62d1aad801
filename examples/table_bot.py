"""A chat bot that runs one game for each channel, and keeps them all in SQLite.

    python examples/table_bot.py jdr-express games.db

The terminal stands in for the chat service. Type `CHANNEL PLAYER: MESSAGE`:

    den ann: join Assassin
    den bob: join Capitaine
    den ann: attack target=Capitaine
    den ann: answer physique

Each game is read from the database for each message, and written back before anything is said. So
the bot can be stopped at any moment, even while a question waits.
"""

import asyncio
import json
import shlex
import sqlite3
import sys
from collections import defaultdict
from contextlib import closing
from typing import Any, NamedTuple

import rulewright

HELP = "Say `join PRESET`, `moves`, `sheet`, `ACTION NAME=VALUE ...`, `answer VALUE` or `undo`."
#: Nobody's rules may keep a worker busy for long.
LIMITS = rulewright.Limits(steps=500_000, events=500, entities=100)


class Reply(NamedTuple):
    text: str
    #: The one player who may read it, or None for the whole channel.
    only_to: str | None = None


class Table:
    """One channel's game. `cast` gives each player's entity. The first to join also plays "gm"."""

    def __init__(self, game: rulewright.Game, cast: dict[str, str]) -> None:
        self.game = game
        self.cast = cast

    def hear(self, player: str, words: list[str]) -> list[Reply]:
        game, entity = self.game, self.cast.get(player)
        match words:
            case ["join", preset] if not entity or not self.is_in_play(entity):
                self.cast[player] = game.add(preset).name
            case _ if not entity:
                return [Reply(HELP, player)]
            case ["moves"]:
                moves = game.moves(entity)
                return [Reply(f"{move.name}: {move.reason or 'ready'}", player) for move in moves]
            case ["sheet"]:
                sheets = [
                    sheet for sheet in game.view(entity)["entities"] if sheet["name"] == entity
                ]
                fields = [pair for sheet in sheets for pair in sheet["fields"].items()]
                return [Reply(f"{name}: {field['text']}", player) for name, field in fields]
            case ["undo"] if player == self.player_of("gm"):
                game.undo()
                return [Reply("The last step is undone.")]
            case ["undo"]:
                return [Reply("Only the game master can undo.", player)]
            case ["answer", answer] if game.question:
                if player != self.player_of(game.question.who):
                    return [Reply("That question is not for you.", player)]
                game.answer(value_of(answer))
            case [action, *pairs] if move := self.move_of(entity, action):
                given = {k: value_of(v) for k, _, v in (pair.partition("=") for pair in pairs)}
                # Players act as their own entity, whatever they type.
                game.do(action, **{**given, move.role: entity})
            case _:
                return [Reply(HELP, player)]
        return self.tell(game.latest)

    def is_in_play(self, name: str) -> bool:
        return any(entity.name == name for entity in self.game.entities)

    def move_of(self, entity: str, name: str) -> rulewright.Move | None:
        return next((move for move in self.game.moves(entity) if move.name == name), None)

    def player_of(self, entity: str) -> str:
        """An entity that nobody plays is the game master's."""
        players = [player for player, played in self.cast.items() if played == entity]
        return (players or list(self.cast))[0]

    def tell(self, result: rulewright.Result) -> list[Reply]:
        public = result.seen_by()
        replies = [Reply(event.text) for event in public.events]
        for event in result.events:
            if event.secret_to is not None:
                readers = dict.fromkeys(map(self.player_of, ("gm", *event.secret_to)))
                replies += [Reply(event.text, reader) for reader in readers]
        if result.question:
            asked = result.question.who
            replies.append(Reply(f"Waiting for {self.player_of(asked)}."))
            replies.append(Reply(str(result.seen_by(asked).question), self.player_of(asked)))
        elif public.value is not None:
            replies.append(Reply(f"=> {public.value}"))
        return replies


def value_of(word: str) -> Any:
    try:
        return json.loads({"yes": "true", "no": "false"}.get(word, word))
    except (ValueError, RecursionError):
        return word


class Bot:
    def __init__(self, rules: rulewright.Ruleset, database: str, seed: int | None = None) -> None:
        self.rules = rules
        self.database = database
        self.seed = seed
        self.locks: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        with closing(sqlite3.connect(database)) as store:
            store.execute("CREATE TABLE IF NOT EXISTS games (channel PRIMARY KEY, save, players)")

    async def on_message(self, channel: str, player: str, text: str) -> list[Reply]:
        # Threads may share a ruleset, but not a game.
        async with self.locks[channel]:
            return await asyncio.to_thread(self._play, channel, player, text)

    def _play(self, channel: str, player: str, text: str) -> list[Reply]:
        try:
            words = shlex.split(text)
        except ValueError:
            return [Reply("A quotation mark is not closed.", player)]
        with closing(sqlite3.connect(self.database)) as store, store:
            query = "SELECT save, players FROM games WHERE channel = ?"
            row = store.execute(query, (channel,)).fetchone()
            try:
                game = self.rules.restore(row[0]) if row else self.rules.new_game(seed=self.seed)
                table = Table(game, json.loads(row[1]) if row else {})
                try:
                    replies = table.hear(player, words)
                except rulewright.RulewrightError as error:
                    # The game is still saved: its dice have moved on, and its question may be over.
                    replies = [Reply(f"{error.message}. {error.hint or ''}".strip(), player)]
                saved = (channel, game.save(), json.dumps(table.cast))
            except rulewright.RulewrightError as error:
                return [Reply(f"This game cannot go on: {error.message}", player)]
            store.execute("REPLACE INTO games VALUES (?, ?, ?)", saved)
        return replies


async def main(ruleset: str, database: str, seed: str | None = None) -> None:
    bot = Bot(rulewright.load(ruleset, limits=LIMITS), database, int(seed) if seed else None)
    # YOUR CHAT LIBRARY GOES HERE: call `on_message` from its message handler, and send each reply
    # to the channel or, with `only_to`, as a private message. Turn mentions and markup off, as a
    # reply may quote a player or a ruleset.
    while line := await asyncio.to_thread(sys.stdin.readline):
        speaker, _, text = line.partition(":")
        channel, _, player = speaker.strip().partition(" ")
        for reply in await bot.on_message(channel, player, text):
            shown = "".join(letter if letter.isprintable() else "?" for letter in reply.text)
            print(
                f"[{channel}{f', to {reply.only_to}' if reply.only_to else ''}] {shown}", flush=True
            )


if __name__ == "__main__":
    if len(sys.argv) not in (3, 4):
        sys.exit("usage: table_bot.py RULESET DATABASE [SEED]")
    asyncio.run(main(*sys.argv[1:]))
