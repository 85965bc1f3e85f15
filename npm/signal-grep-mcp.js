#!/usr/bin/env node
import { launch } from "./launch.js";

await launch(["serve", "--tools", "signal_grep", "--allow-outside", ...process.argv.slice(2)]);
