import { Empty, Message } from "../ui/feedback";
import { words } from "./messages";

export function Play() {
  return (
    <Empty icon="die">
      <p>
        <Message text={words.value.inTerminal} />
      </p>
    </Empty>
  );
}
