// Simplified Chinese for each of sigrep's message codes. test/translation.test.ts names any that is missing.

import type { Language } from "../sentence.ts";
import { call } from "./call.ts";
import { errors } from "./errors.ts";
import { git } from "./git.ts";
import { remote } from "./remote.ts";
import { search } from "./search.ts";
import { structure } from "./structure.ts";

export const zhCN: Language = {
  wordings: { ...call, ...errors, ...git, ...remote, ...search, ...structure },
  separators: { joined: "", commas: "，", semicolons: "；", or: "，或", spaces: " " },
};
