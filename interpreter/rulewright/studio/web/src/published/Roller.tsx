import { useState } from "preact/hooks";
import { quick, type Result } from "../engine";
import { Button, Field } from "../ui/controls";
import { Empty, Failure, Message, Working } from "../ui/feedback";
import { words } from "./messages";

interface Roll {
  number: number;
  query: string;
  result: Result<"roll">;
}

const DICE = ["d4", "d6", "2d6", "d8", "d10", "d12", "d20", "d100"];
const MOST_ROLLS = 30;

/** Rolls away from the table. The ruleset's own dice, tables and actions can be named. */
export function Roller() {
  const t = words.value;
  const [typed, setTyped] = useState("");
  const [rolls, setRolls] = useState<Roll[]>([]);
  const [waiting, setWaiting] = useState(0);
  const [error, setError] = useState<Error>();

  async function roll(query: string): Promise<void> {
    setWaiting((count) => count + 1);
    try {
      const result = await quick.run(async ({ call, ruleset }) =>
        call("roll", { ruleset: await ruleset(), query, account: true }),
      );
      setError(undefined);
      setRolls((old) =>
        [{ number: (old[0]?.number ?? 0) + 1, query, result }, ...old].slice(0, MOST_ROLLS),
      );
    } catch (failure) {
      setError(failure as Error);
    }
    setWaiting((count) => count - 1);
  }

  return (
    <div class="page stack roller">
      <div class="roller-dice">
        {DICE.map((dice) => (
          <Button key={dice} label={t.rollOne(dice)} onClick={() => roll(dice)}>
            {dice}
          </Button>
        ))}
      </div>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          if (typed.trim()) void roll(typed.trim());
        }}
      >
        <Field label={t.what}>
          <input
            class="input code"
            value={typed}
            placeholder="2d6 + 1"
            autocapitalize="off"
            autocomplete="off"
            enterkeyhint="go"
            spellcheck={false}
            onInput={(event) => setTyped(event.currentTarget.value)}
          />
        </Field>
        <Button type="submit" look="primary" icon="die">
          {t.roll}
        </Button>
      </form>
      {waiting > 0 && (
        <div class="late">
          <Working engine={quick} />
        </div>
      )}
      <div role="alert" class="roller-failure">
        {error && <Failure error={error} />}
      </div>
      <div role="log" aria-label={t.rolls} class="stack tight">
        {rolls.map((each) => (
          <Rolled key={each.number} {...each} onAgain={() => roll(each.query)} />
        ))}
      </div>
      {!rolls.length && (
        <Empty icon="die">
          <p>
            <Message text={t.hint} />
          </p>
        </Empty>
      )}
    </div>
  );
}

function Rolled({ query, result, onAgain }: Roll & { onAgain(): void }) {
  const lines = result.account ?? [];
  return (
    <div class="card rolled">
      <div class="grow">
        <p class="label">{query}</p>
        <p class="rolled-value">{shown(result)}</p>
        {lines.map((line, place) => (
          <p key={place} class="muted">
            {line.text}
          </p>
        ))}
        {result.warnings?.map(({ message }) => (
          <p key={message} class="fine">
            <Message text={message} />
          </p>
        ))}
      </div>
      <Button look="quiet" icon="die" label={words.value.rollAgain(query)} onClick={onAgain} />
    </div>
  );
}

/** A result that is neither a number nor a truth has its words in the account. */
function shown({ value, account }: Result<"roll">): string {
  if (typeof value === "boolean") return value ? words.value.yes : words.value.no;
  if (typeof value === "number") return String(value);
  const outcome = account?.findLast((line) => line.outcome?.value === value)?.outcome;
  if (outcome) return outcome.label;
  if (typeof value === "string") return value;
  return Array.isArray(value) && value.every((each) => typeof each !== "object")
    ? value.join(", ")
    : "";
}
