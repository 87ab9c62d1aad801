import { useEffect, useRef, useState } from "preact/hooks";
import type { Result } from "../engine";
import type { Question } from "../generated/rpc-response";
import { Button } from "../ui/controls";
import { Failure } from "../ui/feedback";
import { GM, viewersOf } from "./entries";
import { chanceText, figure } from "./Forecast";
import { type AtTable, facesOf, RealDice } from "./forms";
import { words } from "./messages";
import { isAlike, Tick, ValueInput } from "./ValueInput";
import { entityLabel, labelOf, labelsOf, numberOf, routineOf, textOf } from "./wording";

const MOST_BUTTONS = 21;
const ADVICE_SECONDS = 4;

export function Waiting({ game, scene }: AtTable) {
  const t = words.value;
  const { question, view, account } = scene;
  if (question) {
    const key = JSON.stringify([account.length, account.at(-1)?.passages.length, question]);
    return <Asking key={key} game={game} scene={scene} question={question} />;
  }
  if (!view.waiting) return null;
  const who = view.waiting_for;
  return (
    <div class="play-question row">
      <p class="grow">{who ? t.waitingFor(entityLabel(scene, who)) : t.waiting}</p>
      {who && <Button onClick={() => game.show(who)}>{t.handTo(entityLabel(scene, who))}</Button>}
    </div>
  );
}

/** The places of these values among the options, each used once. */
function placesOf(options: unknown[], values: unknown): number[] {
  const places: number[] = [];
  for (const value of Array.isArray(values) ? values : []) {
    places.push(options.findIndex((each, at) => !places.includes(at) && isAlike(each, value)));
  }
  return places.filter((place) => place >= 0);
}

function Asking({ game, scene, question }: AtTable & { question: Question }) {
  const t = words.value;
  const { form, options, least, most, between, shape } = question;
  const isMany = form === "several" || form === "boxes";
  const isTyped = !isMany && between && (!options.length || options.length > MOST_BUTTONS);
  const [dice, setDice] = useState("");
  const [number, setNumber] = useState<unknown>(question.default);
  const [places, setPlaces] = useState(() => placesOf(options, question.default));
  const element = useRef<HTMLFormElement>(null);
  useEffect(() => {
    // Not the default's button: a key that is still down must not answer unread.
    if (!document.querySelector("dialog[open]")) element.current?.focus({ preventScroll: true });
  }, []);

  const send = (step: "answer" | "finish", given: object) => {
    if (!game.steps.peek()) game.report(game.take(step, { ...given, dice: facesOf(dice) }));
  };
  const answer = (value: unknown) => send("answer", { answer: value, keep_open: true });
  const text = (place: number) => {
    const label = form !== "confirm" && question.labels?.[place];
    return label
      ? labelOf({ name: "", label })
      : textOf(scene, shape.item ?? shape, options[place]);
  };
  const order = form === "confirm" ? placesOf(options, [true, false]) : [...options.keys()];
  const picked = places.map((place) => options[place]);
  const total = picked.reduce((sum: number, size) => sum + Number(size), 0);
  return (
    <form
      ref={element}
      class="play-question stack tight"
      tabIndex={-1}
      aria-label={`${entityLabel(scene, question.who)}. ${question.prompt}`}
      onSubmit={(event) => {
        event.preventDefault();
        if (isMany || isTyped) answer(isMany && options.length ? picked : number);
      }}
    >
      <div>
        <p class="label">{entityLabel(scene, question.who)}</p>
        <h3>{question.prompt}</h3>
      </div>
      {isMany && (
        <p class="fine">{form === "boxes" ? t.tickBoxes(least, total) : t.pick(least, most)}</p>
      )}
      {(isTyped || (isMany && between && !options.length)) && (
        <ValueInput
          scene={scene}
          slot={{ label: t.answer, shape, required: true, between }}
          value={number}
          onChange={setNumber}
        />
      )}
      <div class="row">
        {!isTyped &&
          order.map((place) =>
            isMany ? (
              <Tick
                key={place}
                label={text(place)}
                isOn={places.includes(place)}
                onChange={(isOn) =>
                  setPlaces(isOn ? [...places, place] : places.filter((each) => each !== place))
                }
              />
            ) : (
              <Button
                key={place}
                look={isAlike(options[place], question.default) ? "primary" : "plain"}
                onClick={() => answer(options[place])}
              >
                {text(place)}
              </Button>
            ),
          )}
        {(isMany || isTyped) && (
          <Button look="primary" type="submit">
            {t.confirm}
          </Button>
        )}
      </div>
      <div class="play-aids">
        <RealDice scene={scene} text={dice} onChange={setDice} />
        <Advice game={game} scene={scene} />
        {scene.viewer === GM && (
          <Button small look="quiet" title={t.finishHint} onClick={() => send("finish", {})}>
            {t.finish}
          </Button>
        )}
      </div>
    </form>
  );
}

/** Ranks the answers by a result of the waiting action. */
function Advice({ game, scene }: AtTable) {
  const t = words.value;
  const [found, setFound] = useState<Result<"game.advice"> | Error | "working">();
  const [aim, setAim] = useState<string>();
  const shape = routineOf(scene.description, scene.account.at(-1)?.action)?.returns_shape;
  const aims: [text: string, goal: string, least?: boolean][] = [];
  if (shape?.form === "bool") aims.push([t.success, "result == true"]);
  if (shape?.form === "int" && !shape.optional) {
    aims.push([t.high, "result"], [t.low, "result", true]);
  }
  for (const label of shape?.form === "label" ? labelsOf(scene.description, shape.name) : []) {
    aims.push([labelOf(label), `result == ${shape?.name}.${label.name}`]);
  }
  if (!aims.length) return null;
  const ask = (text: string, goal: string, least = false) => {
    if (found === "working") return;
    const given = { goal, least, viewers: viewersOf(scene.viewer), seconds: ADVICE_SECONDS };
    setAim(text);
    setFound("working");
    game.read((call, game) => call("game.advice", { ...given, game })).then(setFound, setFound);
  };
  const advice = found === "working" || found instanceof Error ? undefined : found;
  const worth = (exact: string) => (advice?.is_chance ? chanceText : figure)(numberOf(exact));
  return (
    <details class="play-more">
      <summary>{t.advice}</summary>
      <div class="stack tight">
        <div class="row">
          <span class="fine">{t.aim}</span>
          {aims.map((each) => (
            <Button small key={each[0]} aria-pressed={aim === each[0]} onClick={() => ask(...each)}>
              {each[0]}
            </Button>
          ))}
          {found === "working" && <span class="spinner" />}
        </div>
        {found instanceof Error && <Failure error={found} />}
        <dl class="play-advice" aria-live="polite">
          {advice?.answers.map((each, place) => (
            <div key={place}>
              <dt>{labelOf({ name: "", label: each.label })}</dt>
              <dd>{each.worth ? `${advice.is_exact ? "" : "≈ "}${worth(each.worth)}` : "–"}</dd>
            </div>
          ))}
        </dl>
        {advice?.answers.length === 0 && <p class="fine">{t.secretOdds}</p>}
      </div>
    </details>
  );
}
