// Pi checks arguments against the schema, and coerces them by its own rules,
// before a tool sees them. sigrep reads more (other names, "" as absent, a list
// written as JSON) and its errors give the corrected call. So each argument
// gets its own name here, and a value that does not fit travels past Pi's check
// under another key.

export interface Schema {
  type: string;
  enum?: string[];
  minimum?: number;
  maximum?: number;
  maxItems?: number;
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
}

export type Arguments = Record<string, unknown>;

/** For each other name of an argument, its own name. */
export type Aliases = Record<string, string>;

/**
 * Gives each argument its own name, which is where Pi's check, other extensions and the screen look for it.
 * One that is given twice stays as it is, for sigrep to judge.
 */
export function withOwnNames(given: unknown, schema: Schema, aliases: Aliases): Arguments {
  const args: Arguments = { ...(given as Arguments | undefined) };
  const names = new Map(Object.entries(aliases).map(([alias, name]) => [fold(alias), name]));
  for (const name of Object.keys(schema.properties ?? {})) names.set(fold(name), name);
  for (const [key, value] of Object.entries(args)) {
    const name = names.get(fold(key)) ?? key;
    if (name === key || (args[name] ?? null) !== null) continue;
    args[name] = value;
    delete args[key];
  }
  return args;
}

/** Letter case and underscores make no difference to a word, but they do to a flag. */
function fold(name: string): string {
  return name.startsWith("-") ? name : name.replace(/[-_]/g, "").toLowerCase();
}

export function setAsideMisfits(args: Arguments, schema: Schema): Arguments {
  const kept = { ...args };
  const unchecked: Arguments = {};
  for (const [name, property] of Object.entries(schema.properties ?? {})) {
    const required = schema.required?.includes(name);
    if (name in args ? fits(args[name], property) : !required) continue;
    unchecked[name] = args[name] ?? null;
    if (required) kept[name] = standIn(unchecked[name]);
    else delete kept[name];
  }
  return Object.keys(unchecked).length > 0 ? { ...kept, _unchecked: unchecked } : args;
}

/** Undoes setAsideMisfits. A value that another extension has changed meanwhile stays changed. */
export function restoreMisfits({ _unchecked, ...args }: Arguments): Arguments {
  for (const [name, value] of Object.entries(_unchecked ?? {})) {
    if (!(name in args) || args[name] === standIn(value)) args[name] = value;
  }
  return args;
}

/** Every required argument is a string. This one hides nothing from an extension that judges calls. */
function standIn(value: unknown): string {
  return value === null ? "" : JSON.stringify(value);
}

function fits(value: unknown, schema: Schema): boolean {
  const { items, properties = {}, required = [] } = schema;
  const { minimum = -Infinity, maximum = Infinity, maxItems = Infinity } = schema;
  switch (schema.type) {
    case "array":
      return Array.isArray(value) && value.length <= maxItems && value.every((item) => !items || fits(item, items));
    case "object":
      return (
        value instanceof Object &&
        !Array.isArray(value) &&
        required.every((name) => name in value) &&
        Object.entries(value).every(([name, field]) => properties[name] && fits(field, properties[name]))
      );
    case "integer":
      return Number.isInteger(value) && fits(value, { ...schema, type: "number" });
    case "number":
      return typeof value === "number" && value >= minimum && value <= maximum;
    default:
      return typeof value === schema.type && (schema.enum?.includes(value as string) ?? true);
  }
}
