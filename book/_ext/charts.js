// Draws every chart of the page, and again when the colour theme or the width changes.
(() => {
  const root = document.documentElement;

  async function draw(figure) {
    const spec = JSON.parse(figure.querySelector("script").textContent);
    const ink = getComputedStyle(figure).color;
    const config = (spec.config ??= {});
    for (const part of ["axis", "legend"]) {
      config[part] = { ...config[part], labelColor: ink, titleColor: ink };
    }
    config.title = { ...config.title, color: ink };
    if (spec.columns && figure.clientWidth < 600) spec.columns = 1;
    figure.view?.finalize();
    const tooltip = { theme: root.dataset.theme };
    const options = { mode: "vega-lite", actions: false, renderer: "svg", tooltip };
    figure.view = (await vegaEmbed(figure.lastElementChild, spec, options)).view;
    figure.dataset.drawn = "true";
  }

  let state, queue = Promise.resolve();
  function drawAll() {
    const now = `${root.dataset.theme} ${root.clientWidth}`;
    if (now === state) return;
    state = now;
    const figures = [...document.querySelectorAll(".chart")];
    queue = queue.then(() => Promise.all(figures.map((figure) => draw(figure).catch(console.error))));
  }
  new MutationObserver(drawAll).observe(root, { attributeFilter: ["data-theme"] });
  addEventListener("resize", drawAll);
  drawAll();
})();
