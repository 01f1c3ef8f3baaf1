// Splits clauses into tokens to colour, in either syntax. It is for the eye: the server reads them.

const STRING = String.raw`"""[\s\S]*?"""|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'`;
const CODE = {
  string: STRING,
  variable: String.raw`[\p{Lu}_][\p{L}\p{N}_]*`,
  operator: String.raw`<=(?=\s|\()|:-|->|\\\+|[&~;]|\b(?:is|mod|rem|div|in|not)\b`,
  relation: String.raw`\p{L}[\p{L}\p{N}_]*(?=[(\[])`,
  word: String.raw`\p{L}[\p{L}\p{N}_]*`,
  number: String.raw`\d+`,
  plain: String.raw`\s+|.`,
};

function grammar(remark) {
  const kinds = Object.entries({ remark, ...CODE });
  return new RegExp(kinds.map(([kind, form]) => `(?<${kind}>${form})`).join("|"), "gu");
}

// They differ in their comments: in pyDatalog's syntax, % is arithmetic.
const [PYDATALOG, PROLOG] = [grammar("#.*"), grammar(String.raw`%.*|/\*[\s\S]*?\*/`)];
const looksLikeProlog = (text) => /:-|^\s*%|^\s*\/\*|\)\.(\s|$)/m.test(text.replace(/#.*/g, ""));

/** For each line, its tokens: { kind, text }. */
export function tokensByLine(text) {
  const lines = [[]];
  for (const { groups, 0: token } of text.matchAll(looksLikeProlog(text) ? PROLOG : PYDATALOG)) {
    const kind = Object.keys(groups).find((name) => groups[name] !== undefined);
    token.split("\n").forEach((part, index) => {
      if (index) lines.push([]);
      if (part) lines.at(-1).push({ kind, text: part });
    });
  }
  return lines;
}
