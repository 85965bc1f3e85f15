// Pi checks arguments against the schema, and coerces them by its own rules,
// before a tool sees them. sigrep reads more ("" as absent, a list written as
// JSON) and its errors give the corrected call. So a
// value that does not fit travels past Pi's check under another key.

export interface Schema {
  type: string;
  enum?: string[];
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
}

export type Arguments = Record<string, unknown>;

export function setAsideMisfits(args: Arguments, schema: Schema): Arguments {
  const misfits = Object.entries(args).filter(([name, value]) => {
    const property = schema.properties?.[name];
    return property && !schema.required?.includes(name) && !fits(value, property);
  });
  if (misfits.length === 0) return args;
  const kept: Arguments = { ...args, _unchecked: Object.fromEntries(misfits) };
  for (const [name] of misfits) delete kept[name];
  return kept;
}

export function restoreMisfits({ _unchecked, ...args }: Arguments): Arguments {
  return { ...(_unchecked as Arguments | undefined), ...args };
}

function fits(value: unknown, { type, items, properties = {}, enum: choices }: Schema): boolean {
  switch (type) {
    case "array":
      return Array.isArray(value) && value.every((item) => !items || fits(item, items));
    case "object":
      return (
        value instanceof Object &&
        Object.entries(value).every(([name, field]) => properties[name] && fits(field, properties[name]))
      );
    case "integer":
      return Number.isInteger(value);
    default:
      return typeof value === type && (choices?.includes(value as string) ?? true);
  }
}
