// Draws every chart of the page, and again when the colour theme or the width changes.
(() => {
  const root = document.documentElement;

  async function draw(figure) {
    const spec = JSON.parse(figure.querySelector("script").textContent);
    // A spec keeps a fixed width for notebooks, because "container" freezes JupyterLab's tab.
    if (spec.usermeta?.fluid) spec.width = "container";
    const ink = getComputedStyle(figure).color;
    const config = (spec.config ??= {});
    for (const part of ["axis", "legend"]) {
      config[part] = { ...config[part], labelColor: ink, titleColor: ink };
    }
    config.title = { ...config.title, color: ink };
    for (const part of [spec, ...(spec.vconcat ?? [])]) {
      if (part.columns && figure.clientWidth < 600) part.columns = 1;
    }
    for (const control of spec.params ?? []) {
      if (figure.view) control.value = figure.view.signal(control.name);
    }
    spec.datasets = { ...spec.datasets, ...figure.datasets };
    figure.view?.finalize();
    const tooltip = { theme: root.dataset.theme };
    const options = { mode: "vega-lite", actions: false, renderer: "svg", tooltip };
    figure.view = (await vegaEmbed(figure.lastElementChild, spec, options)).view;
    // The figure has one description, which serves better than one for every mark.
    figure.querySelector("svg").ariaHidden = "true";
    figure.dataset.drawn = "true";
  }

  let state, queue = Promise.resolve();
  function drawAll() {
    const now = `${root.dataset.theme} ${root.clientWidth}`;
    if (now === state) return;
    state = now;
    redraw([...document.querySelectorAll(".chart")]);
  }
  function redraw(figures) {
    figures.forEach((figure) => delete figure.dataset.drawn);
    queue = queue.then(() => Promise.all(figures.map((figure) => draw(figure).catch(console.error))));
  }
  new MutationObserver(drawAll).observe(root, { attributeFilter: ["data-theme"] });
  addEventListener("resize", drawAll);
  // A chart in a closed fold has no width to fill.
  for (const fold of document.querySelectorAll("details:has(.chart)")) {
    fold.addEventListener("toggle", () => fold.open && redraw([...fold.querySelectorAll(".chart")]));
  }
  drawAll();
})();
