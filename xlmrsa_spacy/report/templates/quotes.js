// A hit as an item of a list: its sentences, their highlights, and the whole review behind them.

const LONGEST = 400;
const LEAD_IN = 150;
const RIGHT_TO_LEFT = /^[\p{scx=Arabic}\p{scx=Hebrew}\p{scx=Syriac}\p{scx=Thaana}\p{scx=Nko}\p{scx=Adlam}]/u;
const sentenceSplitter = new Intl.Segmenter("en", { granularity: "sentence" });

// A browser goes by the first letter, which in an Arabic review may be that of "WiFi". Letters are
// no guide either, since Arabic words are short and a Latin name may be longer than all of them.
function direction(text) {
  const words = text.match(/\p{L}[\p{L}\p{M}'’-]*/gu) ?? [];
  const count = words.filter((word) => RIGHT_TO_LEFT.test(word)).length;
  return count && count * (RIGHT_TO_LEFT.test(words[0]) ? 3 : 2) >= words.length ? "rtl" : "ltr";
}

// The [start, end] of each passage that answers the filters, in order and without overlaps.
function passages({ review, aspects, words, byAspect }) {
  if (!byAspect && !words.given) return [[0, review.text.length]];
  const spans = aspects.map(({ start, end }) => [start, end]);
  for (const { segment, index } of byAspect ? [] : sentenceSplitter.segment(review.text)) {
    if (words.any(folded(segment))) spans.push([index, index + segment.trimEnd().length]);
  }
  const merged = [];
  for (const [start, end] of spans.sort((a, b) => a[0] - b[0])) {
    const last = merged.at(-1);
    if (last && start < last[1]) last[1] = Math.max(last[1], end);
    else merged.push([start, end]);
  }
  return merged.length ? merged : [[0, review.text.length]];
}

// Terms come first, so that they win where opinion words overlap them.
function highlights(aspects) {
  const marks = [["term", 5], ["opinion", 7]].flatMap(([kind, at]) =>
    aspects.map(({ offsets, sentiment }) => (
      { start: offsets[at], end: offsets[at + 1], className: `${kind} ${sentiment}` }
    )),
  );
  return marks.filter(({ start, end }) => start < end);
}

// Dots on the screen, and the words themselves on paper, where nothing can be clicked.
function elided(words) {
  return [element("span", { className: "dots" }, "…"), element("span", { className: "elided" }, words)];
}

function blockquote(review, [from, to], marks, longest = Infinity) {
  const { text, language } = review;
  const between = (at) => at - (text.codePointAt(at - 1) > 0xffff);
  const inside = marks.filter(({ start, end }) => start < to && end > from);
  const first = inside.reduce((least, { start }) => Math.min(least, start), inside.length ? to : from);
  const start = between(Math.max(from, Math.min(first - LEAD_IN, to - longest)));
  const end = between(Math.min(to, start + longest));
  const edges = inside.flatMap((mark) => [mark.start, mark.end]).filter((at) => start < at && at < end);
  const cuts = [...new Set([start, end, ...edges])].sort((a, b) => a - b);
  const lang = /^[a-z]{2,3}$/.test(language) ? language : "";
  const quote = element("blockquote", { lang, dir: direction(text.slice(start, end)) });
  if (start > from) quote.append(...elided(text.slice(from, start)));
  for (const [at, cut] of cuts.slice(0, -1).entries()) {
    const part = text.slice(cut, cuts[at + 1]);
    const className = inside.find((mark) => mark.start <= cut && cut < mark.end)?.className;
    quote.append(className ? element("mark", { className }, part) : part);
  }
  if (end < to) quote.append(...elided(text.slice(end, to)));
  return quote;
}

function groupName(column, name) {
  if (name === OTHER_GROUPS) return "Others together";
  return column.toLowerCase() === "language" ? languageName(name) : name;
}

function quoteItem(hit) {
  const { review, words, byAspect } = hit;
  const marks = highlights(byAspect ? hit.aspects : review.aspects);
  // Cutting a passage short could cut off the very words that were searched for.
  const longest = words.given ? Infinity : LONGEST;
  const facts = [
    ...evidence.columns.map(({ name }, at) => groupName(name, review.groups[at])),
    review.month && monthName(review.month),
    review.rating && `rated ${review.rating}`,
    `${review.source} ${review.row}`,
  ].filter((fact) => fact && fact !== "(unknown)");
  const toggle = element("button", { className: "link", ariaExpanded: "false" }, "Whole review");
  const item = element(
    "li",
    {},
    ...passages(hit).map((span) => blockquote(review, span, marks, longest)),
    element("p", { className: "caption" }, ...facts.map((fact) => element("bdi", {}, fact)), toggle),
  );
  let whole;
  toggle.addEventListener("click", () => {
    whole ??= blockquote(review, [0, review.text.length], highlights(review.aspects));
    whole.className = "whole";
    toggle.ariaExpanded = String(!whole.isConnected);
    if (whole.isConnected) whole.remove();
    else item.append(whole);
  });
  return item;
}
