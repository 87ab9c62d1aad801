import { messages } from "../ui/messages";

export const words = messages(
  {
    screens: "Screens",
    write: "Write",
    ask: "Ask",
    play: "Play",
    learn: "Learn",

    library: "Rulesets and examples",
    newRuleset: "New ruleset",
    openFiles: "Open files…",
    tutorial: "Tutorial",
    yours: "Your rulesets",
    games: "Games",
    cookbook: "Cookbook",
    blurbs: {
      "inter-bandes": "A skirmish between bands of miniatures",
      "jdr-express": "Role-playing in any setting, with 2d6",
      jdrh: "Hold a town against the zombies",
      sharp: "Light, story-first role-playing",
      "tout-explose": "An action film where every die can explode",
    } as Record<string, string>,
    remove: (name: string) => `Delete ${name}`,
    removeWarning: "This deletes it from this browser, with its history and its games.",
    removeForGood: "Delete for good",
    notFetched: "That could not be loaded. Check your connection, and try again.",
    openedLink: "Opened as a ruleset of your own. Your other work is unchanged.",
    unreadable: {
      damaged: (name: string) =>
        name
          ? `${name} is damaged, or is not a zip archive.`
          : "This link is damaged or cut short. Ask for it again, or for the files.",
      large: (name: string) =>
        `${name} is too large. A file holds 5 MB at most, and a ruleset 20 MB in 200 files.`,
      sort: (name: string) =>
        `The studio cannot open ${name}. It reads \`.rules\` files, tables and zip archives of them.`,
      noRules: (_: string) =>
        "There is no `.rules` file among these. To add a table to your ruleset, use + above the editor.",
    },

    onlyHere: "Only in this browser",
    onlyHereAdvice:
      "Your work is kept as you type, but only in this browser, which may erase it. Download what you would hate to lose.",
    keptAsYouType: "Your work is kept in this browser as you type. Share has a download.",
    notKept: "Not kept",
    notKeptAdvice: "This browser is not keeping your work. Download it before you leave.",
    rival:
      "Another tab changed this ruleset at the same time. The version that you pass over goes to History.",
    keepMine: "Keep mine",
    useOtherTab: "Use the other tab’s",
    takenFromTab: "Updated from another tab.",
    saveToDisk: "Save",
    savedToDisk: "Saved",
    aboutDisk:
      "Save writes this ruleset’s files on your disk. Until then, your edits are only in this browser.",
    notSaved: (reason: string) => `Not saved to disk: ${reason || "the studio is not running"}`,
    passedOver: (names: string) =>
      `Your rules do not name ${names}, so that is only in this browser.`,
    clash: (names: string) =>
      `${names} changed on disk while you edited it here. The version that you pass over goes to History.`,
    useDisk: "Use the disk’s",
    disconnected:
      "Your edits are only in this browser. To save them to disk, run `rulewright studio` on this ruleset.",
    noEngine:
      "The engine could not start. Check your connection, and that your browser is up to date. You can still edit.",
    reload: "Reload",

    share: "Share",
    shareTitle: "Share and keep",
    link: "Link",
    copy: "Copy",
    copied: "Copied.",
    copyByHand: "The link is selected: copy it yourself.",
    aboutLink:
      "The link holds your rules and your question as they are now, secrets included. Nothing is uploaded.",
    longLink: (length: number) =>
      `At ${length.toLocaleString("en")} characters, it is too long for some chat programs.`,
    tooLong: "This ruleset is too large for a link. Send its files.",
    localLink:
      "This link works only on this computer. For links that others can open, host the site that `rulewright studio -o FOLDER` writes.",
    keepCopy: "Keep a copy",
    download: "Download",

    history: "History",
    noVersions: "Earlier versions will appear here as you edit.",
    reasons: {
      editing: "Before some edits",
      replaced: "Before files were replaced",
      tab: "Set aside for another tab",
      disk: "Around a change on disk",
    },
    wouldChange: "Bringing it back takes out the lines with − and puts in those with +.",
    sameAsNow: "This is the same as what you have now.",
    restore: "Bring back this version",
    restored: "Brought back. What it replaced is in History.",

    settings: "Settings",
    language: "Language",
    theme: "Colours",
    auto: "As the device",
    light: "Light",
    dark: "Dark",
    keys: "Keys in the editor",
    shortcuts: [
      ["Ctrl Space", "Suggest a word"],
      ["Shift Alt F", "Tidy the layout"],
      ["F8", "Go to the next problem"],
      ["F12", "Go to a name’s declaration"],
      ["Ctrl F", "Find and replace"],
      ["Esc, Tab", "Leave the editor"],
    ],
    privacy: "Rulewright runs in your browser, and sends your work nowhere.",
    licences: "Licences",
  },
  {
    screens: "Écrans",
    write: "Écrire",
    ask: "Calculer",
    play: "Jouer",
    learn: "Apprendre",

    library: "Règles et exemples",
    newRuleset: "Nouvelles règles",
    openFiles: "Ouvrir des fichiers…",
    tutorial: "Tutoriel",
    yours: "Vos règles",
    games: "Jeux",
    cookbook: "Recettes",
    blurbs: {
      "inter-bandes": "Une escarmouche entre bandes de figurines",
      "jdr-express": "Un jeu de rôle pour tout univers, avec 2d6",
      jdrh: "Défendre une ville contre les zombies",
      sharp: "Un jeu de rôle léger, où l’histoire prime",
      "tout-explose": "Un film d’action où chaque dé peut exploser",
    },
    remove: (name) => `Supprimer ${name}`,
    removeWarning:
      "Ces règles seront effacées de ce navigateur, avec leur historique et leurs parties.",
    removeForGood: "Supprimer pour de bon",
    notFetched: "Le chargement a échoué. Vérifiez votre connexion, puis réessayez.",
    openedLink: "Ces règles sont ajoutées aux vôtres. Le reste de votre travail est intact.",
    unreadable: {
      damaged: (name) =>
        name
          ? `${name} est abîmé, ou n’est pas une archive zip.`
          : "Ce lien est abîmé ou tronqué. Redemandez-le, ou demandez les fichiers.",
      large: (name) =>
        `${name} est trop gros. Un fichier fait 5 Mo au plus, et l’ensemble 20 Mo en 200 fichiers.`,
      sort: (name) =>
        `Le studio ne peut pas ouvrir ${name}. Il lit les fichiers \`.rules\`, les tables et leurs archives zip.`,
      noRules: () =>
        "Aucun de ces fichiers n’est un fichier `.rules`. Pour ajouter une table à vos règles, utilisez + au-dessus de l’éditeur.",
    },

    onlyHere: "Dans ce navigateur seulement",
    onlyHereAdvice:
      "Votre travail est gardé au fil de la frappe, mais seulement dans ce navigateur, qui peut l’effacer. Téléchargez ce à quoi vous tenez.",
    keptAsYouType:
      "Votre travail est gardé dans ce navigateur. « Partager » permet de le télécharger.",
    notKept: "Non gardé",
    notKeptAdvice: "Ce navigateur ne garde pas votre travail. Téléchargez-le avant de partir.",
    rival:
      "Un autre onglet a modifié ces règles en même temps. La version écartée ira dans l’historique.",
    keepMine: "Garder la mienne",
    useOtherTab: "Prendre celle de l’autre onglet",
    takenFromTab: "Mis à jour depuis un autre onglet.",
    saveToDisk: "Enregistrer",
    savedToDisk: "Enregistré",
    aboutDisk:
      "« Enregistrer » écrit les fichiers de ces règles sur votre disque. D’ici là, vos modifications ne sont que dans ce navigateur.",
    notSaved: (reason) => `Non enregistré sur le disque : ${reason || "le studio ne tourne pas"}`,
    passedOver: (names) =>
      `Vos règles ne citent pas ${names}, qui reste dans ce navigateur seulement.`,
    clash: (names) =>
      `${names} a changé sur le disque pendant que vous le modifiiez ici. La version écartée ira dans l’historique.`,
    useDisk: "Prendre celle du disque",
    disconnected:
      "Vos modifications ne sont que dans ce navigateur. Pour les enregistrer, lancez `rulewright studio` sur ces règles.",
    noEngine:
      "Le moteur n’a pas pu démarrer. Vérifiez votre connexion, et que votre navigateur est à jour. Vous pouvez toujours écrire.",
    reload: "Recharger",

    share: "Partager",
    shareTitle: "Partager et garder",
    link: "Lien",
    copy: "Copier",
    copied: "Copié.",
    copyByHand: "Le lien est sélectionné : copiez-le vous-même.",
    aboutLink:
      "Le lien contient vos règles et votre question telles qu’elles sont, secrets compris. Rien n’est mis en ligne.",
    longLink: (length) =>
      `Avec ${length.toLocaleString("fr")} caractères, il est trop long pour certaines messageries.`,
    tooLong: "Ces règles sont trop grosses pour un lien. Envoyez leurs fichiers.",
    localLink:
      "Ce lien ne marche que sur cet ordinateur. Pour que d’autres puissent l’ouvrir, hébergez le site qu’écrit `rulewright studio -o DOSSIER`.",
    keepCopy: "Garder une copie",
    download: "Télécharger",

    history: "Historique",
    noVersions: "Les versions précédentes apparaîtront ici au fil de vos modifications.",
    reasons: {
      editing: "Avant des modifications",
      replaced: "Avant un remplacement de fichiers",
      tab: "Écartée pour un autre onglet",
      disk: "Lors d’un changement sur le disque",
    },
    wouldChange: "La rétablir retire les lignes marquées − et remet celles marquées +.",
    sameAsNow: "Cette version est identique à l’actuelle.",
    restore: "Rétablir cette version",
    restored: "Version rétablie. Celle qu’elle remplace est dans l’historique.",

    settings: "Réglages",
    language: "Langue",
    theme: "Couleurs",
    auto: "Comme l’appareil",
    light: "Claires",
    dark: "Sombres",
    keys: "Touches de l’éditeur",
    shortcuts: [
      ["Ctrl Espace", "Proposer un mot"],
      ["Maj Alt F", "Mettre en forme"],
      ["F8", "Aller au problème suivant"],
      ["F12", "Aller à la déclaration d’un nom"],
      ["Ctrl F", "Chercher et remplacer"],
      ["Échap, Tab", "Quitter l’éditeur"],
    ],
    privacy: "Rulewright tourne dans votre navigateur, et n’envoie votre travail nulle part.",
    licences: "Licences",
  },
);
