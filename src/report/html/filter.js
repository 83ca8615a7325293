"use strict";
// Shows the errors of the chosen system and task whose form or labels contain every typed word.
const [system, task, words, shown] = ["system", "task", "words", "shown"].map((id) => document.getElementById(id));
const rows = Array.from(document.querySelectorAll("#errors tbody tr"), (row) => {
  const cells = Array.from(row.cells, (cell) => cell.textContent);
  return { row, system: cells[0], task: cells[1], text: cells.slice(3, 6).join(" ").toLowerCase() };
});

function filter() {
  const wanted = words.value.toLowerCase().split(/\s+/);
  for (const error of rows) {
    error.row.hidden = !(
      ["", error.system].includes(system.value) &&
      ["", error.task].includes(task.value) &&
      wanted.every((word) => error.text.includes(word))
    );
  }
  shown.textContent = `${rows.filter((error) => !error.row.hidden).length} of ${rows.length} shown`;
}

for (const control of [system, task, words]) control.addEventListener("input", filter);
filter();
