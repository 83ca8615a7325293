"use strict";
// Sorts and filters the leaderboard, within each modality. A dash sorts last in either direction.
if (document.getElementById("board")) {
  const board = document.getElementById("board");
  const find = document.getElementById("find");
  const modality = document.getElementById("modality");
  const headings = Array.from(board.tHead.rows[1].cells);

  const sort = (heading, column) => {
    const first = column === 0 ? "ascending" : "descending";
    const second = column === 0 ? "descending" : "ascending";
    const order = heading.getAttribute("aria-sort") === first ? second : first;
    headings.forEach((other) => other.removeAttribute("aria-sort"));
    heading.setAttribute("aria-sort", order);
    const compare = (...rows) => {
      const [a, b] = rows.map((row) => row.cells[column].dataset.key);
      if (a === undefined || b === undefined) return (a === undefined) - (b === undefined);
      return (order === "ascending" ? 1 : -1) * (column === 0 ? a.localeCompare(b) : a - b);
    };
    for (const body of board.tBodies) body.append(...Array.from(body.querySelectorAll(".system")).sort(compare));
  };

  const narrow = () => {
    const wanted = find.value.toLowerCase().split(/\s+/);
    for (const body of board.tBodies) {
      const rows = Array.from(body.querySelectorAll(".system"));
      for (const row of rows) row.hidden = !wanted.every((word) => row.cells[0].textContent.toLowerCase().includes(word));
      body.hidden = !["", body.dataset.modality].includes(modality.value) || rows.every((row) => row.hidden);
    }
  };

  // The style sheet hides the columns of the other tasks, but only on a narrow screen.
  const shownTask = document.getElementById("shown-task");
  const showOneTask = () => {
    for (const cell of board.querySelectorAll("[data-task]")) cell.classList.toggle("other-task", cell.dataset.task !== shownTask.value);
  };
  if (shownTask) {
    document.getElementById("one-task").hidden = false;
    shownTask.addEventListener("input", showOneTask);
    showOneTask();
  }

  headings.forEach((heading, column) => heading.addEventListener("click", () => sort(heading, column)));
  for (const control of [find, modality]) control.addEventListener("input", narrow);
}
