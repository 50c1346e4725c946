// Choosing the words that are a fact's value. A span is [start, end) in code points.

// A word, or one character of a script that has no spaces, or one mark.
const TOKEN = /(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{N}\p{M}])+|\S/gu;
const length = (text) => Array.from(text).length;

export const wordsIn = (text, span) =>
  Array.from(text)
    .slice(...span)
    .join("");

function tokens(text) {
  let [units, points] = [0, 0];
  return Array.from(text.matchAll(TOKEN), (match) => {
    const start = points + length(text.slice(units, match.index));
    [units, points] = [match.index + match[0].length, start + length(match[0])];
    return [start, points];
  });
}

/** Moves the start (edge 0) or the end (edge 1) by a word. An edge that meets the other one pushes it along. */
export function nudged(text, span, edge, forwards) {
  const all = tokens(text);
  const to = forwards
    ? all.find((token) => token[edge] > span[edge])
    : all.findLast((token) => token[edge] < span[edge]);
  if (!to) return span;
  const moved = span.with(edge, to[edge]);
  return moved[0] < moved[1] ? moved : to;
}

/** Where the words first stand in the text, or in a span of it. Null if they do not. */
export function spanOf(text, words, within = [0, Infinity]) {
  const part = wordsIn(text, within);
  if (!words || !part.includes(words)) return null;
  const start = within[0] + length(part.slice(0, part.indexOf(words)));
  return [start, start + length(words)];
}

/** The words that are selected inside the element, or "". */
export function selectedIn(element) {
  const selection = getSelection();
  const inside = element.contains(selection.anchorNode) && element.contains(selection.focusNode);
  return inside ? selection.toString().trim() : "";
}
