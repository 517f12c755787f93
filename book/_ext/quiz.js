// Asks a dozen syllogisms, and draws the reader's exact posterior. It sends and stores nothing.
(() => {
  const quiz = document.querySelector("#quiz");
  const { questions, names, shapes, max_u } = JSON.parse(quiz.querySelector("script").textContent);
  const figure = document.querySelector(".chart");
  const given = [];

  function element(tag, text, parent) {
    return parent.appendChild(Object.assign(document.createElement(tag), { textContent: text }));
  }

  // The inverse of a Beta's distribution function, on a grid from 0 to `top`.
  function quantiles(a, b, top, n = 2000) {
    const x = Array.from({ length: n }, (_, i) => (top * (i + 0.5)) / n);
    let total = 0;
    const below = x.map((v) => (total += v ** (a - 1) * (1 - v) ** (b - 1)));
    return (share) => x[below.findIndex((sum) => sum >= share * total)];
  }

  function posterior() {
    const sum = (side, j) => given.reduce((n, answer) => n + answer[side][j], shapes[side][j]);
    const branches = names.map((_, j) => quantiles(sum("taken", j), sum("passed", j), j === 5 ? max_u : 1));
    // Evenly spread points stand in for random ones, so the same answers give the same chart.
    const draws = Array.from({ length: 4000 }, (_, i) => {
      const q = branches.map((at, j) => at(((i + 1) * Math.sqrt([2, 3, 5, 7, 11, 13][j])) % 1));
      const [v, u] = q.slice(4);
      return [...q.slice(0, 4).map((theta) => (1 - u) * (1 - v) * theta), (1 - u) * v, u / 2];
    });
    return names.map((parameter, j) => {
      const values = draws.map((draw) => draw[j]).sort((a, b) => a - b);
      const mean = values.reduce((a, b) => a + b) / values.length;
      return { parameter, mean, low: values[100], high: values[3900] };
    });
  }

  const panel = element("div", "", quiz);
  function show(focus = true) {
    panel.replaceChildren();
    const question = questions[given.length];
    const you = question ? [] : posterior();
    const title = element("p", question ? `Question ${given.length + 1} of ${questions.length}` : "Your result", panel);
    title.tabIndex = -1;
    if (question) {
      element("blockquote", question.premises.join(".\n") + ".", panel);
      for (const answer of question.answers) {
        element("button", answer.words, panel).onclick = () => { given.push(answer); show(); };
      }
    } else {
      const valid = given.filter((answer) => answer.valid).length;
      element("p", `${valid} of your ${given.length} answers were logically right.`, panel);
      const list = element("ul", "", panel);
      for (const { parameter, mean, low, high } of you) {
        element("li", `${parameter}: ${mean.toFixed(2)} (${low.toFixed(2)} to ${high.toFixed(2)})`, list);
      }
      element("button", "Start again", panel).onclick = () => { given.length = 0; show(); };
    }
    if (focus) title.focus({ preventScroll: true });
    figure.datasets = { you };
    figure.view?.data("you", you).runAsync();
  }
  quiz.querySelector("p").remove();
  show(false);
})();
