// A list as a CSV file, with a row for each review.

// The same guard as `guard_formula` in io/spreadsheets.py, which a test compares it with.
const FORMULA = /^'*(?:[\t\r]|[\s\x1c-\x1f\x85]*[=+\-@＝＋－＠])/;
const INNER_FORMULA = /[;\t\r\n](?=(?:['"\x1c-\x1f\x85]|[^\S\t\r\n])*[=+\-@＝＋－＠])/g;
const NEGATIVE_NUMBER = /^-[0-9]+(?:[.,][0-9]+)?$/;

function csvCell(value) {
  let cell = value ?? "";
  if (FORMULA.test(cell) && !NEGATIVE_NUMBER.test(cell)) cell = `'${cell}`;
  return `"${cell.replace(INNER_FORMULA, "$&'").replaceAll('"', '""')}"`;
}

function csvRow(hit) {
  const { review, aspects } = hit;
  const listed = (read) => [...new Set(aspects.map(read))].filter(Boolean).join(", ");
  return [
    passages(hit).map((span) => review.text.slice(...span)).join("\n"),
    listed(({ offsets }) => review.text.slice(offsets[5], offsets[6])),
    ...["topic", "category", "sentiment"].map((key) => listed((aspect) => aspect[key])),
    ...[review.overall, review.language, review.month, review.rating, ...review.groups],
    `${review.source} ${review.row}`,
    review.text,
  ];
}

function downloadCsv(hits, name) {
  const own = ["sentences", "terms", "topics", "categories", "sentiments"];
  own.push("overall", "detected_language", "month", "rating");
  const last = ["source", "review"];
  const groups = evidence.columns.map((column) => (
    [...own, ...last].includes(column.name.toLowerCase()) ? `input_${column.name}` : column.name
  ));
  const lines = [[...own, ...groups, ...last], ...hits.map(csvRow)].map(
    (row) => `${row.map(csvCell).join(",")}\r\n`,
  );
  // Without a byte order mark, Excel reads UTF-8 in the local code page.
  const href = URL.createObjectURL(new Blob(["\ufeff", ...lines], { type: "text/csv" }));
  const stem = name.match(/[\p{L}\p{M}\p{N}]+/gu).join("-").toLowerCase().slice(0, 60);
  element("a", { href, download: `${stem}.csv` }).click();
  URL.revokeObjectURL(href);
}
