// The reviews that evidence.py packed, and which of them pass some filters.

const OTHER_GROUPS = " others";
let evidence;
let unpacking;

// At first need, so that a large page opens without waiting for it.
function loadEvidence() {
  return (unpacking ??= inflate(byId("evidence").textContent).then((data) => {
    evidence = unpack(data);
  }));
}

function inflate(base64) {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"))).json();
}

function unpack(unpacked) {
  const { values } = unpacked;
  unpacked.reviews = unpacked.reviews.map(([text, row, facts, ...packed]) => {
    const [source, language, overall, month, rating, flags, ...groups] = facts.map((at) => values[at]);
    const aspects = packed.map((own) => ({
      category: values[own[0]],
      sentiment: values[own[1]],
      topic: values[own[2]],
      start: own[3],
      end: own[4],
      offsets: own,
    }));
    return { text, row, source, language, overall, month, rating, flags, groups, aspects };
  });
  unpacked.topics = unpacked.topics.map(([terms, negative, positive]) => (
    { name: terms[0], terms, negative, positive }
  ));
  return unpacked;
}

// Latin, Greek and Cyrillic accents, Hebrew and Arabic vowel marks, and tatweel.
const ACCENTS = /[\u0300-\u036f\u0591-\u05bd\u05bf-\u05c7\u064b-\u065f\u0670\u0640]/g;
const ALIKE = { ı: "i", ß: "ss", ς: "σ", œ: "oe", ة: "ه", ى: "ي", "’": "'", "-": " " };
const ANY_ALIKE = new RegExp(`[${Object.keys(ALIKE).join("")}]`, "g");

function folded(text) {
  const plain = text.normalize("NFKD").toLowerCase().replace(ACCENTS, "");
  return plain.replace(ANY_ALIKE, (letter) => ALIKE[letter]).normalize("NFC");
}

// "cold soup, sopa" is [["cold", "soup"], ["sopa"]]: all the words of any one alternative.
function alternatives(words) {
  const lists = folded(words).split(/[,،、]/).map((part) => part.split(/\s+/).filter(Boolean));
  return lists.filter((list) => list.length);
}

function wordsTest(words) {
  const wanted = alternatives(words);
  const names = new Set(wanted.map((list) => list.join(" ")));
  const named = wanted.length ? evidence.topics.filter(({ name }) => names.has(folded(name))) : [];
  return {
    given: wanted.length > 0,
    topics: new Set(named.map(({ name }) => name)),
    all: (text) => wanted.some((list) => list.every((word) => text.includes(word))),
    any: (text) => wanted.some((list) => list.some((word) => text.includes(word))),
  };
}

function reviewTests(filters) {
  const tests = {
    language: (wanted) => (review) => review.language === wanted,
    overall: (wanted) => (review) => review.overall === wanted,
    only: (wanted) => (review) => review.flags.includes(wanted),
    from: (first) => (review) => review.month !== null && review.month >= first,
    to: (last) => (review) => review.month !== null && review.month <= last,
  };
  for (const [at, { name, groups, shown }] of evidence.columns.entries()) {
    tests[`by.${name}`] = (wanted) => {
      const names = new Set(wanted === OTHER_GROUPS ? groups.slice(shown) : [wanted]);
      return (review) => names.has(review.groups[at]);
    };
  }
  return Object.entries(tests).flatMap(([key, make]) => (filters.get(key) ? make(filters.get(key)) : []));
}

// Each hit is a review and those of its aspects that passed. Beside a filter on aspects, the words
// must be in that aspect's sentence. The name of a topic also finds that topic's other terms.
function search(filters) {
  const tests = reviewTests(filters);
  const keys = ["category", "sentiment", "topic"].filter((key) => filters.get(key));
  const wanted = keys.map((key) => filters.get(key));
  const words = wordsTest(filters.get("words") ?? "");
  const hits = [];
  for (const review of evidence.reviews) {
    if (!tests.every((test) => test(review))) continue;
    let aspects = review.aspects.filter((own) => keys.every((key, at) => own[key] === wanted[at]));
    if (keys.length && !aspects.length) continue;
    if (words.given) {
      const said = words.all((review.folded ??= folded(review.text)));
      aspects = aspects.filter((own) => words.topics.has(own.topic)
        || (said && keys.length && words.all((own.folded ??= folded(review.text.slice(own.start, own.end))))));
      if (!aspects.length && (keys.length || !said)) continue;
    }
    hits.push({ review, aspects, words, byAspect: keys.length > 0 });
  }
  return hits;
}

// Topics that the words do not name, but that hold them as one of their other terms.
function relatedTopics(words) {
  const names = new Set(alternatives(words).map((list) => list.join(" ")));
  if (!names.size) return [];
  return evidence.topics.filter((topic) => {
    const [name, ...others] = (topic.folded ??= topic.terms.map(folded));
    return !names.has(name) && others.some((term) => names.has(term));
  });
}
