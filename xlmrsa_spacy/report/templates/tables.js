// The page's tables: the full list of topics, moving by arrow keys, and fitting on paper.

const PRINTED_COLUMNS = { months: 12, groups: 8 };
const MOVES = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

for (const name of document.querySelectorAll(".language")) name.textContent = languageName(name.textContent);
for (const table of document.querySelectorAll(".latest")) table.scrollLeft = table.scrollWidth;

function topicRow({ name, terms, ...counts }) {
  const others = element("small", {}, terms.slice(1).map(isolated).join(", "));
  const cells = ["negative", "positive"].map((sentiment) => element(
    "td", {}, counts[sentiment] ? listButton({ topic: name, sentiment }, number(counts[sentiment])) : "0",
  ));
  const head = element("th", { scope: "row" }, listButton({ topic: name }, isolated(name)), others);
  const row = element("tr", {}, head, ...cells);
  for (const button of row.querySelectorAll("button")) button.tabIndex = -1;
  return row;
}

const allTopics = byId("all-topics");
if (allTopics) {
  const drawTopics = batchedList(allTopics.querySelector("tbody"), allTopics.querySelector(".action"), topicRow);
  allTopics.addEventListener("toggle", async () => {
    await loadEvidence();
    drawTopics(evidence.topics);
    allTopics.querySelector("tbody button").tabIndex = 0;
  }, { once: true });
}

// The next button in a direction, past empty cells. A list counts as a table of one column.
function neighbour(table, button, [down, right]) {
  const rows = table.rows ? [...table.rows].map((row) => [...row.cells]) : [...table.children].map((item) => [item]);
  let y = rows.findIndex((row) => row.some((cell) => cell.contains(button)));
  let x = rows[y].findIndex((cell) => cell.contains(button));
  while (rows[(y += down)]?.[(x += right)]) {
    const found = rows[y][x].querySelector("button");
    if (found) return found;
  }
  // In a sparse table, a row may have nothing in this column.
  const beyond = [...table.querySelectorAll("button")];
  return beyond[beyond.indexOf(button) + down + right];
}

// Each table is one stop for Tab, as in the ARIA grid pattern.
for (const table of document.querySelectorAll(".grid, .arrows")) {
  for (const [at, button] of table.querySelectorAll("button").entries()) button.tabIndex = at ? -1 : 0;
  table.closest(".scroll")?.removeAttribute("tabindex");
  table.addEventListener("focusin", ({ target }) => {
    table.querySelector("[tabindex='0']").tabIndex = -1;
    target.tabIndex = 0;
  });
  table.addEventListener("keydown", (event) => {
    if (!Object.hasOwn(MOVES, event.key) || event.altKey || event.metaKey) return;
    event.preventDefault();
    neighbour(table, event.target, MOVES[event.key])?.focus();
  });
}

// CSS cannot carry a table's columns over to another page. Each piece repeats the row headings.
addEventListener("beforeprint", () => {
  if (document.querySelector(".printed")) return;
  for (const table of document.querySelectorAll(".scroll > table")) {
    const kind = table.closest(".groups") ? "groups" : "months";
    const count = table.rows[0].cells.length - 1;
    const width = Math.ceil(count / Math.ceil(count / PRINTED_COLUMNS[kind]));
    for (let first = 1; first <= count; first += width) {
      const piece = table.cloneNode(true);
      piece.classList.add("printed", kind);
      for (const row of piece.rows) row.replaceChildren(row.cells[0], ...[...row.cells].slice(first, first + width));
      table.parentElement.before(piece);
    }
  }
});
addEventListener("afterprint", () => {
  for (const piece of document.querySelectorAll(".printed")) piece.remove();
});
