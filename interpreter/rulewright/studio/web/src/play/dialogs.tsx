/** The passing of time, and the game as a whole. */

import { useState } from "preact/hooks";
import { EngineError } from "../engine";
import { Button, Dialog } from "../ui/controls";
import { chooseFiles, download } from "../ui/download";
import { Failure, Message, Notice } from "../ui/feedback";
import { common } from "../ui/messages";
import { rules, stemOf } from "../work/files";
import { type DialogAtTable, useAttempt } from "./forms";
import type { Game } from "./game";
import { words } from "./messages";
import { ValueInput } from "./ValueInput";
import { labelOf } from "./wording";

export function Time({ game, scene, onClose }: DialogAtTable) {
  const t = words.value;
  const [of, setOf] = useState<unknown>(null);
  const { isBusy, attempt, failure } = useAttempt(onClose);
  const options = [null, ...scene.view.entities.map(({ name }) => name)];
  const shape = { form: "entity", optional: true } as const;
  return (
    <Dialog title={t.time} onClose={onClose}>
      <ul class="list stack tight">
        {scene.description.periods.map((period) => (
          <li key={period.name} class="row">
            <b class="grow">{labelOf(period)}</b>
            {(["start", "end"] as const).map((step) => (
              <Button
                key={step}
                look={step === "start" ? "quiet" : "plain"}
                label={`${t[step]} · ${labelOf(period)}`}
                onClick={() =>
                  isBusy || attempt(() => game.take(step, { period: period.name, of }))
                }
              >
                {t[step]}
              </Button>
            ))}
          </li>
        ))}
      </ul>
      <ValueInput
        scene={scene}
        slot={{ label: t.whose, shape, required: true, options, labels: [t.everyone] }}
        value={of}
        onChange={setOf}
      />
      {failure}
    </Dialog>
  );
}

export function downloadGame(game: Game): void {
  if (game.save) download(`${stemOf(rules.peek().main)}.save.json`, game.save);
}

export function lossesOf(error: unknown): string[] {
  return error instanceof EngineError ? (error.fault?.losses ?? []) : [];
}

export function Losses({ losses }: { losses: string[] }) {
  return (
    <ul class="play-losses">
      {losses.map((loss, place) => (
        <li key={place}>
          <Message text={loss} />
        </li>
      ))}
    </ul>
  );
}

export function Saves({ game, onClose }: { game: Game; onClose(): void }) {
  const t = words.value;
  // What is to take this game's place, once the person agrees.
  const [next, setNext] = useState<{ save: string | null } | null>(null);
  const { attempt, error } = useAttempt(onClose);
  const losses = next?.save ? lossesOf(error) : [];
  const propose = (save: string | null) => {
    setNext({ save });
    if (!game.save) attempt(() => game.replace(save));
  };
  const open = async () => {
    const [file] = await chooseFiles([".json"]);
    if (file) propose(await file.text());
  };
  const keep = (
    <Button icon="download" disabled={!game.save} onClick={() => downloadGame(game)}>
      {t.download}
    </Button>
  );
  if (!next) {
    return (
      <Dialog title={t.game} onClose={onClose}>
        <p class="muted">{t.keptHere}</p>
        <div class="stack tight">
          {keep}
          <Button icon="upload" onClick={open}>
            {t.open}
          </Button>
          <Button icon="add" onClick={() => propose(null)}>
            {t.newGame}
          </Button>
        </div>
      </Dialog>
    );
  }
  return (
    <Dialog key="next" title={next.save === null ? t.newGame : t.open} onClose={onClose}>
      {game.save && <p>{t.replaces}</p>}
      {losses.length > 0 && (
        <Notice tone="warning" urgent>
          {t.wouldLose}
          <Losses losses={losses} />
        </Notice>
      )}
      {error && !losses.length && (
        <div role="alert">
          <Failure error={error} />
        </div>
      )}
      <div class="row">
        {game.save && keep}
        <span class="grow" />
        <Button onClick={onClose}>{common.value.cancel}</Button>
        <Button
          look="primary"
          onClick={() => attempt(() => game.replace(next.save, losses.length > 0))}
        >
          {losses.length ? t.openAnyway : t.replace}
        </Button>
      </div>
    </Dialog>
  );
}
