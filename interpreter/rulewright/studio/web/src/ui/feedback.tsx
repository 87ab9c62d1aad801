/** How the page tells what is going on. */

import { signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { type Engine, EngineError, type Job, WorkerLost } from "../engine";
import { download } from "../engine/packs";
import { Button } from "./controls";
import { Icon, type IconName } from "./Icon";
import { common } from "./messages";

interface NoticeProps {
  tone?: "info" | "warning" | "error";
  /** Buttons. */
  actions?: ComponentChildren;
  /** Has a screen reader say it at once. */
  urgent?: boolean;
  children: ComponentChildren;
}

export function Notice({ tone = "info", actions, urgent, children }: NoticeProps) {
  return (
    <div class={`notice ${tone}`} role={urgent ? "alert" : undefined}>
      <Icon name={tone === "warning" ? "alert" : tone} />
      <div class="notice-text">{children}</div>
      {actions && <div class="row">{actions}</div>}
    </div>
  );
}

export function Empty({ icon, children }: { icon: IconName; children: ComponentChildren }) {
  return (
    <div class="empty">
      <Icon name={icon} />
      {children}
    </div>
  );
}

/** The engine's messages mark code with backquotes. */
export function Message({ text }: { text: string }) {
  const parts = text.split(/`([^`\n]+)`/);
  return <>{parts.map((part, place) => (place % 2 ? <code key={place}>{part}</code> : part))}</>;
}

export function Failure({ error, onRetry }: { error: Error; onRetry?(): void }) {
  const t = common.value;
  if (error instanceof WorkerLost) {
    const retry = onRetry && (
      <Button small onClick={onRetry}>
        {t.again}
      </Button>
    );
    return (
      <Notice tone="error" actions={retry}>
        {t.lost}
      </Notice>
    );
  }
  const fault = error instanceof EngineError ? error.fault : null;
  const problem = fault?.problems.find((each) => each.severity === "error");
  const hint = problem ? problem.hint : fault?.hint;
  return (
    <Notice tone="error">
      <p>
        <Message text={problem?.message ?? error.message} />
      </p>
      {hint && (
        <p class="muted">
          <Message text={hint} />
        </p>
      )}
    </Notice>
  );
}

/** Says what the engine is doing, from its download on. */
export function Working({ engine, children }: { engine: Engine; children?: ComponentChildren }) {
  const t = common.value;
  const { done, total } = download.value;
  const isStarting = engine.process.state.value !== "ready";
  const isFetching = isStarting && done < total;
  return (
    <span class="working">
      <span class="spinner" />
      {isFetching ? t.fetching : isStarting ? t.starting : (children ?? t.working)}
      {isFetching && <progress aria-label={t.fetching} value={done} max={total} />}
    </span>
  );
}

interface JobStatusProps {
  engine: Engine;
  job: Job<unknown>;
  /** How far the work has come. */
  children?: ComponentChildren;
}

/** A job's progress with its Stop button, or why it has no answer. */
export function JobStatus({ engine, job, children }: JobStatusProps) {
  const t = common.value;
  if (job.state === "failed" && job.error) return <Failure error={job.error} onRetry={job.again} />;
  if (job.state === "done") return null;
  const isWorking = job.state === "working";
  return (
    <div class={isWorking ? "row late" : "row"}>
      {isWorking ? (
        <Working engine={engine}>{children}</Working>
      ) : (
        <span class="muted">{t.stopped}</span>
      )}
      {(!isWorking || engine.process.state.value === "ready") && (
        <Button small icon={isWorking ? "stop" : "undo"} onClick={isWorking ? job.stop : job.again}>
          {isWorking ? t.stop : t.again}
        </Button>
      )}
    </div>
  );
}

const said = signal("");
let timer: number | undefined;

/** A passing word, for what needs no answer. */
export function toast(text: string): void {
  said.value = text;
  clearTimeout(timer);
  timer = setTimeout(
    () => {
      said.value = "";
    },
    3_000 + 50 * text.length,
  );
}

export function Toasts() {
  return (
    <div class="toasts" role="status">
      {said.value && <p>{said.value}</p>}
    </div>
  );
}
