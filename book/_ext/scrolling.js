// A table that is wider than the page says that it scrolls, and the keyboard can scroll it.
(() => {
  function mark(box) {
    const scrolls = box.scrollWidth > box.clientWidth + 1;
    box.classList.toggle("scrolls", scrolls);
    box.tabIndex = scrolls ? 0 : -1;
  }

  for (const table of document.querySelectorAll("article table")) {
    const box = table.closest(".output, .pst-scrollable-table-container");
    if (!box) continue;
    // Sizes change when the window does, when a fold opens and when equations are drawn.
    const observer = new ResizeObserver(() => requestAnimationFrame(() => mark(box)));
    observer.observe(box);
    observer.observe(table);
  }
})();
