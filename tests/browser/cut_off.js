// Lists each equation, table and label of a chart that a reader cannot see whole.
({ tablesMayScroll }) => {
  const all = (selector) => [...document.querySelectorAll(`article ${selector}`)];
  const start = (element) => element.textContent.trim().replace(/\s+/g, " ").slice(0, 60);

  function sticksOut(element, box) {
    const inner = element.getBoundingClientRect();
    const outer = box.getBoundingClientRect();
    return inner.width > 0 && (inner.left < outer.left - 1 || inner.right > outer.right + 1);
  }

  function equationIsCut(equation) {
    const boxes = ["mjx-container[display]", ".math", "article"].map((box) => equation.closest(box));
    return boxes.some((box) => box && sticksOut(equation, box));
  }

  function tableIsCut(table) {
    const box = table.closest(".output, .pst-scrollable-table-container") ?? table.parentElement;
    if (sticksOut(box, table.closest("article"))) return true;
    if (!sticksOut(table, box)) return false;
    const saysSo = getComputedStyle(box, "::before").content.includes("Scroll");
    const scrolls = getComputedStyle(box).overflowX === "auto" && box.tabIndex === 0;
    return !(tablesMayScroll && saysSo && scrolls);
  }

  function labelIsCut(label) {
    const inner = label.getBoundingClientRect();
    // Vega makes labels that would overlap transparent, and ends a long one with an ellipsis.
    if (!inner.width || getComputedStyle(label).opacity === "0") return false;
    const chart = label.closest("svg");
    const outer = chart.getBoundingClientRect();
    const isTooTall = inner.top < outer.top - 1 || inner.bottom > outer.bottom + 1;
    return sticksOut(label, chart) || isTooTall || /\S…$/.test(label.textContent);
  }

  return [
    ...all("mjx-math").filter(equationIsCut).map((e) => `equation: ${start(e.parentElement)}`),
    ...all("table").filter(tableIsCut).map((e) => `table: ${start(e)}`),
    ...all(".chart svg text").filter(labelIsCut).map((e) => `label: ${start(e)}`),
  ];
}
