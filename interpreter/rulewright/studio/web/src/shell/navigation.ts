import { setting } from "../ui/settings";

export type Screen = "write" | "ask" | "play" | "learn";

export const screen = setting<Screen>("screen", "write", "sessionStorage");
