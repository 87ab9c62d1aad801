import { useEffect, useState } from "preact/hooks";
import { Button, Dialog } from "../ui/controls";
import { chooseFiles } from "../ui/download";
import { Notice } from "../ui/feedback";
import { common, moment } from "../ui/messages";
import { type Example, examples, starter } from "../work/examples";
import { projectId, SUFFIXES, titleOf } from "../work/files";
import { newProject, open, openCopy, type Project, projects, saved } from "../work/project";
import { deleteProject } from "../work/store";
import { readFiles, rulesFrom } from "../work/transfer";
import { words } from "./messages";
import { screen } from "./navigation";
import { openLast, reporting } from "./opening";

export function Library({ onClose }: { onClose(): void }) {
  const t = words.value;
  const [own, setOwn] = useState<Project[]>([]);
  const [bundled, setBundled] = useState<Example[] | null>([]);
  useEffect(() => {
    void saved()
      .then(() => projects.list())
      .then(setOwn);
    examples().then(setBundled, () => setBundled(null));
  }, []);
  const closing = (work: () => Promise<unknown>) => () => reporting(work).then(onClose);
  const upload = async () => {
    const files = await chooseFiles([...SUFFIXES, ".zip"]);
    if (files.length) await openCopy(rulesFrom(await readFiles(files)));
  };
  const remove = async (id: string) => {
    await deleteProject(id);
    if (id === projectId.peek()) await openLast();
    setOwn(await projects.list());
  };
  const learn = async () => {
    screen.value = "learn";
  };
  const shelf = (heading: string, isRecipe: boolean) => (
    <section class="stack tight">
      <h3>{heading}</h3>
      <ul class="list tiles">
        {bundled
          ?.filter(({ name }) => name.startsWith("cookbook/") === isRecipe)
          .map(({ name, title, rules }) => (
            <li key={name}>
              <button type="button" class="tile" onClick={closing(() => openCopy(rules))}>
                <span>{title}</span>
                {t.blurbs[name] && <span class="fine">{t.blurbs[name]}</span>}
              </button>
            </li>
          ))}
      </ul>
    </section>
  );
  return (
    <Dialog wide title={t.library} onClose={onClose}>
      <div class="row">
        <Button icon="add" onClick={closing(() => open(newProject(starter())))}>
          {t.newRuleset}
        </Button>
        <Button icon="folder" onClick={closing(upload)}>
          {t.openFiles}
        </Button>
        <Button icon="book" onClick={closing(learn)}>
          {t.tutorial}
        </Button>
      </div>
      <section class="stack tight">
        <h3>{t.yours}</h3>
        <ul class="list">
          {own.map((project) => (
            <Own
              key={project.id}
              project={project}
              onOpen={closing(async () => open((await projects.get(project.id)) ?? project))}
              onRemove={() => remove(project.id)}
            />
          ))}
        </ul>
        <p class="fine">{t.onlyHereAdvice}</p>
      </section>
      {bundled ? (
        [shelf(t.games, false), shelf(t.cookbook, true)]
      ) : (
        <Notice tone="error">{t.notFetched}</Notice>
      )}
    </Dialog>
  );
}

function Own({
  project,
  onOpen,
  onRemove,
}: {
  project: Project;
  onOpen(): void;
  onRemove(): void;
}) {
  const t = words.value;
  const [isAsking, setAsking] = useState(false);
  const name = titleOf(project.rules);
  return (
    <li class="entry">
      <button
        type="button"
        class="entry-name"
        aria-current={project.id === projectId.value}
        onClick={onOpen}
      >
        <span class="clipped">{name}</span>
        <span class="fine">{moment(project.time)}</span>
      </button>
      <Button
        look="quiet"
        icon={isAsking ? "close" : "trash"}
        label={isAsking ? common.value.cancel : t.remove(name)}
        onClick={() => setAsking(!isAsking)}
      />
      {isAsking && (
        <Notice
          urgent
          tone="warning"
          actions={
            <Button small look="danger" onClick={onRemove}>
              {t.removeForGood}
            </Button>
          }
        >
          {t.removeWarning}
        </Notice>
      )}
    </li>
  );
}
