import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Icon } from "../ui/Icon";

interface Props {
  title: string;
  /** What it holds that is not as usual. */
  note?: string;
  /** At first. */
  isOpen?: boolean;
  children: ComponentChildren;
}

export function Fold({ title, note, isOpen = false, children }: Props) {
  const [open, setOpen] = useState(isOpen);
  return (
    <details class="fold" open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <Icon name="down" />
        {title}
        {note && <span class="badge good clipped">{note}</span>}
      </summary>
      {open && <div class="stack tight">{children}</div>}
    </details>
  );
}
