// What sigrep says comes as data too: a code and its values. In a wording, {0} stands for the first value.
// {0 term} is a value that is one of sigrep's fixed names, such as the kind of a symbol.

export type Sentence = string | number | { call: object } | { code: string; values?: Sentence[] };

/** A line of a reply that is in sigrep's own words, and not a row of what was found. */
export interface OwnLine {
  line: number;
  sentence: Sentence;
}

export interface Language {
  wordings: Record<string, string>;
  /** What stands between the values of each code that joins a list. */
  separators: Record<string, string>;
  terms: Record<string, string>;
}

/** Words a sentence, unless it holds a code that the language lacks, as one from a newer sigrep may. */
export function word(sentence: Sentence, language: Language): string | undefined {
  if (typeof sentence !== "object") return String(sentence);
  if ("call" in sentence) return JSON.stringify(sentence.call);
  const values = (sentence.values ?? []).map((value) => word(value, language));
  if (values.includes(undefined)) return undefined;
  const separator = language.separators[sentence.code];
  if (separator !== undefined) return values.join(separator);
  return language.wordings[sentence.code]?.replace(/\{(\d+)( term)?\}/g, (_, index, isTerm) => {
    const value = values[Number(index)] ?? "";
    return (isTerm && language.terms[value]) || value;
  });
}

export function hasCode(sentence: Sentence | undefined, code: string): boolean {
  if (typeof sentence !== "object" || "call" in sentence) return false;
  return sentence.code === code || (sentence.values ?? []).some((value) => hasCode(value, code));
}
