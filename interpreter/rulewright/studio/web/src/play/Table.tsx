/** A table for the ruleset in `rules`. It needs neither the editor nor the shell. */

import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Engine } from "../engine";
import { Button, Choice } from "../ui/controls";
import { Empty, Failure, Notice, toast, Working } from "../ui/feedback";
import { common, language } from "../ui/messages";
import { rules } from "../work/files";
import type { KeptGame } from "../work/games";
import type { Shelf } from "../work/store";
import { Account } from "./Account";
import { Cast, Joining } from "./Cast";
import { downloadGame, Losses, lossesOf, Saves, Time } from "./dialogs";
import { EVERYONE, GM } from "./entries";
import type { AtTable } from "./forms";
import { Game, type Scene } from "./game";
import { Moves } from "./Moves";
import { words } from "./messages";
import { Waiting } from "./Question";
import { Sheet } from "./Sheet";
import { entityLabel, entityOf, labelIn } from "./wording";
import "./play.css";

interface Props {
  engine: Engine;
  shelf: Shelf<KeptGame>;
  /** What the game is kept under. */
  id: string;
}

const DIALOGS = { joining: Joining, time: Time };
type Opened = keyof typeof DIALOGS | "saves" | null;

export function Table({ engine, shelf, id }: Props) {
  const game = useMemo(() => new Game(engine, shelf, id), [engine, shelf, id]);
  const element = useRef<HTMLDivElement>(null);
  const [isSeen, setSeen] = useState(false);
  const [opened, open] = useState<Opened>(null);
  useEffect(() => {
    const observer = new ResizeObserver(() => setSeen(Boolean(element.current?.offsetWidth)));
    if (element.current) observer.observe(element.current);
    return () => {
      observer.disconnect();
      game.close();
    };
  }, [game]);
  // Rules that are being typed are not tried on the game until someone looks at it.
  useEffect(() => {
    if (!isSeen) return;
    void game.refresh();
    return shelf.watch((changed) => {
      if (changed !== id || game.rival.peek()) return;
      // A screen for the players is there to follow another tab.
      if (game.viewer.peek() === GM) toast(words.peek().fromTab);
      void game.refresh();
    });
  }, [game, isSeen, rules.value, language.value]);

  const last = game.scene.value;
  const scene = last?.viewer === game.viewer.value ? last : null;
  const Open = opened && opened !== "saves" && DIALOGS[opened];
  const close = () => open(null);
  const isStuck = game.misfit.value || game.failure.value;
  return (
    <div ref={element} class="play" aria-busy={game.steps.value > 0}>
      {last && <Toolbar game={game} scene={last} open={open} />}
      <Notices game={game} open={open} />
      {scene && <Seated key={scene.viewer} game={game} scene={scene} open={open} />}
      {!scene && !isStuck && (
        <div class="empty late">
          <Working engine={engine} />
        </div>
      )}
      {scene && Open && <Open game={game} scene={scene} onClose={close} />}
      {opened === "saves" && <Saves game={game} onClose={close} />}
    </div>
  );
}

interface Opener {
  open(dialog: Opened): void;
}

function Toolbar({ game, scene, open }: AtTable & Opener) {
  const t = words.value;
  const { view, description } = scene;
  return (
    <div class="play-toolbar">
      <label class="play-viewer">
        <span class="label">{t.viewOf}</span>
        <select
          class="input"
          value={game.viewer.value}
          onChange={(event) => game.show(event.currentTarget.value)}
        >
          <option value={GM}>{t.gm}</option>
          <option value={EVERYONE}>{t.everyone}</option>
          {view.entities.map(({ name, label }) => (
            <option key={name} value={name}>
              {label}
            </option>
          ))}
        </select>
      </label>
      <span class="grow">{game.steps.value > 0 && <span class="spinner late" />}</span>
      {game.viewer.value === GM && (
        <>
          {description.kinds.length > 0 && (
            <Button
              icon="add"
              label={t.addCharacters}
              disabled={view.waiting}
              onClick={() => open("joining")}
            >
              {t.add}
            </Button>
          )}
          {description.periods.length > 0 && (
            <Button
              icon="hourglass"
              label={t.time}
              disabled={view.waiting}
              onClick={() => open("time")}
            >
              {t.time}
            </Button>
          )}
          <Button
            icon="undo"
            label={t.undo}
            disabled={!game.save}
            onClick={() => game.report(game.undo())}
          >
            {t.undo}
          </Button>
          <Button icon="folder" label={t.game} onClick={() => open("saves")}>
            {t.game}
          </Button>
        </>
      )}
    </div>
  );
}

function Notices({ game, open }: { game: Game } & Opener) {
  const t = words.value;
  const [misfit, failure, hasScene] = [game.misfit.value, game.failure.value, game.scene.value];
  const losses = lossesOf(misfit);
  const isGm = game.viewer.value === GM;
  const button = (text: string, onClick: () => void) => (
    <Button small onClick={onClick}>
      {text}
    </Button>
  );
  const retry = () => game.show(game.viewer.peek());
  const ways = isGm ? (
    <>
      {losses.length > 0 && button(t.applyAnyway, () => game.report(game.replace(game.save, true)))}
      {game.save && button(t.download, () => downloadGame(game))}
      {!hasScene && game.save && button(t.otherGame, () => open("saves"))}
    </>
  ) : (
    button(t.handTo(t.gm), () => game.show(GM))
  );
  return (
    <div class="play-notices">
      {game.rival.value && (
        <Notice
          tone="warning"
          urgent
          actions={
            <>
              {button(t.keepMine, () => game.settle("mine"))}
              {button(t.takeTheirs, () => game.settle("theirs"))}
            </>
          }
        >
          {t.rival}
        </Notice>
      )}
      {misfit && (game.save || hasScene) && (
        <Notice tone="warning" urgent actions={ways}>
          {hasScene ? t.oldRules : t.gameWaits} {/* What would be lost may be secret. */}
          {isGm && losses.length > 0 && (
            <>
              {t.wouldLose}
              <Losses losses={losses} />
            </>
          )}
        </Notice>
      )}
      {misfit && !losses.length && (isGm || misfit.fault?.problems.length) ? (
        <Failure error={misfit} />
      ) : null}
      {failure && (
        <div role="alert" class="play-failure">
          <Failure error={failure} onRetry={retry} />
          {hasScene && (
            <Button
              look="quiet"
              icon="close"
              label={common.value.close}
              onClick={() => {
                game.failure.value = null;
              }}
            />
          )}
        </div>
      )}
    </div>
  );
}

function isBare({ view, description, viewer }: Scene, isAsked: boolean): boolean {
  return viewer === GM && !isAsked && !view.entities.length && description.kinds.length > 0;
}

function Seated({ game, scene, open }: AtTable & Opener) {
  const t = words.value;
  const [tab, setTab] = useState<"moves" | "sheet">("moves");
  const [isLong, setLong] = useState(false);
  const [isTableAsked, askTable] = useState(false);
  const { chosen, description, view } = scene;
  const { kind } = entityOf(scene, chosen);
  const name = chosen === GM ? t.table : entityLabel(scene, chosen);
  const heading = useRef<HTMLHeadingElement>(null);
  // The control that had the focus may have gone with the step.
  useEffect(() => {
    const isLost = document.activeElement === document.body && scene.account.length > 0;
    if (isLost && !scene.question) heading.current?.focus({ preventScroll: true });
  }, [scene.account]);
  if (isBare(scene, isTableAsked || view.waiting)) {
    return (
      <Empty icon="die">
        <p>{t.empty}</p>
        <Button look="primary" icon="add" onClick={() => open("joining")}>
          {t.begin}
        </Button>
        <Button look="quiet" onClick={() => askTable(true)}>
          {t.withoutCharacters}
        </Button>
      </Empty>
    );
  }
  const hasMoves = scene.moves && !view.waiting;
  const shown = hasMoves ? tab : "sheet";
  return (
    <div class={`play-seats ${isLong ? "long" : ""}`}>
      <Cast game={game} scene={scene} />
      <div key={chosen} class={`play-stage on-${shown}`}>
        <div class="play-head">
          <h2 ref={heading} tabIndex={-1}>
            {name}
          </h2>
          <span class="muted grow clipped">{kind && labelIn(description.kinds, kind)}</span>
          {hasMoves && (
            <Choice<typeof tab>
              label={name}
              hideLabel
              value={tab}
              options={[
                ["moves", t.moves],
                ["sheet", t.sheet],
              ]}
              onChange={setTab}
            />
          )}
        </div>
        <section class="play-part moves" aria-label={t.moves}>
          <h3 class="label">{t.moves}</h3>
          <Moves game={game} scene={scene} />
        </section>
        <section class="play-part sheet" aria-label={t.sheet}>
          <h3 class="label">{t.sheet}</h3>
          <Sheet game={game} scene={scene} />
          {scene.viewer === GM && chosen !== GM && !view.waiting && (
            <div>
              <Button
                small
                look="quiet"
                icon="trash"
                onClick={() => game.report(game.take("remove", { entity: chosen }))}
              >
                {t.remove}
              </Button>
            </div>
          )}
        </section>
      </div>
      <div class="play-side">
        <h2 class="label">{t.account}</h2>
        <Button
          small
          look="quiet"
          class="play-lengthen"
          icon={isLong ? "down" : "up"}
          label={t.wholeAccount}
          aria-expanded={isLong}
          onClick={() => setLong(!isLong)}
        />
        <Account scene={scene} />
        <Waiting game={game} scene={scene} />
      </div>
    </div>
  );
}
