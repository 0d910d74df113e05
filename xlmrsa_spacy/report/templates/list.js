// The list of reviews beside the page. Its filters live in the address, so every list has a link.

const PREFIX = "#list?";
const MOST_CHOICES = 500;
const TYPING_PAUSE_MS = 200;
const SENTIMENTS = new Map([
  ["negative", ["Complaints", "about"]],
  ["positive", ["Praise", "for"]],
  ["neutral", ["Neutral remarks", "on"]],
]);
const ONLY = new Map([
  ["unhappy", "Unhappy reviews"],
  ["unexplained", "Unhappy reviews with no complaint found"],
  ["repeated", "Repeated reviews"],
]);

const dialog = document.querySelector("dialog");
const form = byId("filters");
const wordsBox = form.querySelector("input");
const drawHits = batchedList(byId("quotes"), byId("more"), quoteItem);
let menus;
let hits = [];
let typing;

// For each filter: its title, its choices, how a choice is shown, and its <select>.
function makeMenus() {
  const { reviews, categories, topics, columns } = evidence;
  const present = (key) => [...new Set(reviews.map((review) => review[key]))].filter(Boolean).sort();
  const months = present("month");
  const byLanguage = columns.some(({ name }) => name.toLowerCase() === "language");
  const kinds = [
    ["category", "Subject", categories, capital],
    ["topic", "Topic", topics.slice(0, MOST_CHOICES).map(({ name }) => name), String],
    ["sentiment", "Remark", categories.length ? [...SENTIMENTS.keys()] : [], (name) => SENTIMENTS.get(name)?.[0] ?? name],
    ["overall", "Whole review", present("overall"), capital],
    ...columns.map(({ name, groups }) => (
      [`by.${name}`, capital(name), groups.slice(0, MOST_CHOICES), (group) => groupName(name, group)]
    )),
    ["language", "Detected language", byLanguage ? [] : present("language"), languageName],
    ["from", "From", months, monthName],
    ["to", "To", months, monthName],
    ["only", "Only", [...ONLY.keys()], (name) => ONLY.get(name) ?? name],
  ];
  return new Map(kinds.map(([name, title, choices, show]) => {
    const options = choices.map((choice) => new Option(show(choice), choice));
    const select = element("select", { name }, new Option("Any", ""), ...options);
    const label = element("label", {}, title, select);
    byId("choices").lastElementChild.append(label);
    return [name, { select, show, unused: !choices.length }];
  }));
}

function heading(filters) {
  const shown = (key) => filters.get(key) && isolated(menus.get(key).show(filters.get(key)));
  const [noun, about] = SENTIMENTS.get(filters.get("sentiment")) ?? ["Remarks", "on"];
  const subjects = [
    filters.get("category") && isolated(filters.get("category").replaceAll("_", " ")),
    filters.get("topic") && `“${shown("topic")}”`,
  ].filter(Boolean);
  const remarks = subjects.length ? `${noun} ${about} ${subjects.join(", ")}` : shown("sentiment");
  const kinds = [remarks, shown("only"), shown("overall") && `${shown("overall")} reviews`].filter(Boolean);
  const [from, to] = [shown("from"), shown("to")];
  const period = from && to ? [...new Set([from, to])].join(" to ") : (from && `from ${from}`) || (to && `until ${to}`);
  return [
    ...(kinds.length ? kinds : ["Reviews"]),
    filters.get("words") && `“${isolated(filters.get("words"))}”`,
    ...[...menus.keys()].filter((key) => key.startsWith("by.") || key === "language").map(shown),
    period,
  ].filter(Boolean).join(" · ");
}

function describe(filters, detail) {
  const { reviews, total, topics } = evidence;
  const count = `${number(hits.length)} review${hits.length === 1 ? "" : "s"}`;
  const sample = ` in a random sample of ${number(reviews.length)} out of ${number(total)}`;
  byId("heading").textContent = heading(filters);
  byId("detail").textContent = `${count}${reviews.length < total ? sample : ""}. ${detail ?? ""}`.trim();

  const words = filters.get("words") ?? "";
  const named = wordsTest(words).topics.add(filters.get("topic"));
  const terms = topics.filter(({ name }) => named.has(name)).flatMap((topic) => topic.terms.slice(1));
  const related = byId("related");
  related.replaceChildren();
  if (terms.length) {
    const summary = element("summary", {}, `With ${number(terms.length)} more term${terms.length > 1 ? "s" : ""} for the same thing`);
    related.append(element("details", {}, summary, terms.map(isolated).join(", ")));
  }
  for (const { name } of relatedTopics(words)) {
    const others = [...filters].filter(([key]) => key !== "words" && key !== "topic");
    related.append(listButton([...others, ["topic", name]], `See the topic “${isolated(name)}”`), " ");
  }
}

function showList() {
  clearTimeout(typing);
  if (!location.hash.startsWith(PREFIX)) return dialog.close();
  if (!evidence) return loadEvidence().then(showList);
  const filters = new URLSearchParams(location.hash.slice(PREFIX.length));
  menus ??= makeMenus();
  wordsBox.value = filters.get("words") ?? "";
  for (const [name, { select, show, unused }] of menus) {
    const value = filters.get(name) ?? "";
    if (![...select.options].some((option) => option.value === value)) select.add(new Option(show(value), value));
    select.value = value;
    select.parentElement.hidden = unused && !value;
  }
  hits = search(filters);
  describe(filters, history.state?.detail);
  drawHits(hits);
  byId("link").href = location.hash;
  if (!dialog.open) {
    byId("choices").open = innerWidth > 760;
    dialog.showModal();
    byId("close").focus();
  }
  dialog.scrollTop = 0;
}

// Opening a list is one step in the history, however often it is then refined, so Back closes it.
function openList(query, detail) {
  const address = PREFIX + query;
  if (dialog.open) history.replaceState({ pushed: history.state?.pushed }, "", address);
  else history.pushState({ pushed: true, detail }, "", address);
  showList();
}

function closeList() {
  if (history.state?.pushed) {
    // Going back takes a moment, in which a second click must not go back again and leave the page.
    history.replaceState(null, "");
    return history.back();
  }
  history.replaceState(null, "", "#");
  showList();
}

function applyForm(source) {
  openList(new URLSearchParams([...new FormData(source)].filter(([, value]) => value)));
}

for (const source of [form, byId("search")]) {
  source.addEventListener("submit", (event) => {
    event.preventDefault();
    applyForm(source);
  });
}
form.addEventListener("input", ({ target }) => {
  clearTimeout(typing);
  if (target === wordsBox) typing = setTimeout(applyForm, TYPING_PAUSE_MS, form);
  else applyForm(form);
});
document.addEventListener("click", ({ target, offsetX }) => {
  const button = target.closest("[data-list]");
  if (button) openList(button.dataset.list, button.dataset.detail);
  else if (target === dialog && offsetX < 0) closeList();
});
dialog.addEventListener("cancel", (event) => {
  event.preventDefault();
  closeList();
});
byId("close").addEventListener("click", closeList);
byId("download").addEventListener("click", () => downloadCsv(hits, byId("heading").textContent));
byId("print").addEventListener("click", () => print());
// A reader who stirs is likely to want a list soon.
for (const name of ["pointermove", "keydown"]) addEventListener(name, loadEvidence, { once: true });
addEventListener("popstate", showList);
showList();
