// Prints what an independent parser finds in some files, as a line of JSON for each.
// The language is the argument, and the paths are the lines of standard input.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { parse as parseGraphQL } from "graphql";
import Parser from "tree-sitter";
import { type Grammar, grammars } from "./grammars.ts";

/** A type or a function, with the line of its name. An endLine of 0 is not known. */
type Definition = { name: string; line: number; endLine: number };
type Call = { name: string; line: number };
/** A file is broken if the parser reported an error, and then says nothing. */
type Findings = { broken: boolean; definitions: Definition[]; calls: Call[] };
type Oracle = (path: string, text: string) => Findings;

async function byGrammar(grammar: Grammar): Promise<Oracle> {
  const parser = new Parser();
  parser.setLanguage((await import(grammar.module)).default);
  return (_, text) => {
    const tree = parser.parse(text, undefined, { bufferSize: 2 * text.length + 2 });
    const found: Findings = { broken: tree.rootNode.hasError, definitions: [], calls: [] };
    const pending = found.broken ? [] : [tree.rootNode];
    for (let node = pending.pop(); node; node = pending.pop()) {
      pending.push(...node.namedChildren);
      const name = grammar.defines[node.type]?.(node);
      if (name) {
        const last = grammar.endOf?.(node) ?? node;
        const endLine = last.startPosition.row + last.text.trimEnd().split("\n").length;
        found.definitions.push({ name: name.text, line: name.startPosition.row + 1, endLine });
      }
      const called = grammar.calls[node.type]?.(node);
      if (called) {
        found.calls.push({ name: called.text, line: called.startPosition.row + 1 });
      }
    }
    return found;
  };
}

function byCtags(kinds: string[]): Oracle {
  return (path) => {
    const options = ["--options=NONE", "--quiet", "--output-format=json", "--fields=NKne", "-f", "-", path];
    const lines = execFileSync("ctags", options, { encoding: "utf8", stdio: "pipe" }).split("\n").filter(Boolean);
    const tags = lines.map((line) => JSON.parse(line) as { name: string; kind: string; line: number; end?: number });
    const definitions = tags
      .filter((tag) => kinds.includes(tag.kind))
      .map((tag) => ({ name: tag.name, line: tag.line, endLine: tag.end ?? 0 }));
    return { broken: false, definitions, calls: [] };
  };
}

const byGraphQL: Oracle = (_, text) => {
  const definitions: Definition[] = [];
  for (const node of parseGraphQL(text).definitions) {
    if ("name" in node && node.name?.loc && node.loc && node.kind !== "DirectiveDefinition") {
      definitions.push({ name: node.name.value, line: node.name.loc.startToken.line, endLine: node.loc.endToken.line });
    }
  }
  return { broken: false, definitions, calls: [] };
};

async function oracleOf(language: string): Promise<Oracle> {
  switch (language) {
    case "sql":
      return byCtags(["table", "view", "function", "procedure", "trigger", "type", "domain"]);
    case "protobuf":
      return byCtags(["message", "enum", "service", "rpc"]);
    case "graphql":
      return byGraphQL;
  }
  const grammar = grammars[language];
  if (!grammar) {
    throw new Error(`no oracle for ${language}`);
  }
  return byGrammar(grammar);
}

const oracle = await oracleOf(process.argv[2] ?? "");
for (const path of readFileSync(0, "utf8").split("\n").filter(Boolean)) {
  const text = readFileSync(path, "utf8").replace(/^\uFEFF/, "");
  console.log(JSON.stringify(oracle(path, text)));
}
