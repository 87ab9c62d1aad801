import { slow } from "../engine";
import { JobStatus } from "../ui/feedback";
import type { Asking } from "./asking";
import { figure } from "./figures";
import { words } from "./messages";

/** Stays in sight at the foot of the pane, so that the charts do not move when it comes and goes. */
export function Status({ job, hasEstimate }: { job: Asking<unknown>; hasEstimate?: boolean }) {
  const t = words.value;
  const told = job.progress.value;
  const parts = told && [
    told.cases > 1 && t.caseOf(told.case, told.cases),
    told.runs ? t.runs(figure(told.runs)) : told.states > 0 && t.states(figure(told.states)),
    `${Math.round(told.seconds)} s`,
  ];
  return (
    <div class="ask-status">
      <JobStatus engine={slow} job={job}>
        {parts?.filter(Boolean).join(" · ") ?? (hasEstimate ? t.seeking : undefined)}
      </JobStatus>
    </div>
  );
}
