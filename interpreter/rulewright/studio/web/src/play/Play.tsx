import { quick } from "../engine";
import { projectId } from "../work/files";
import { games } from "../work/games";
import { Table } from "./Table";

/** The table of the open ruleset, kept in the browser. */
export function Play() {
  return <Table key={projectId.value} engine={quick} shelf={games} id={projectId.value} />;
}
