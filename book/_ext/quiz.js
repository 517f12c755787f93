// Asks a dozen syllogisms, goes through the answers, and draws the reader's exact posterior.
// It sends and stores nothing.
(() => {
  // New buttons wait this long, so that the second half of a double click or tap does nothing.
  const PAUSE_MS = 500;
  const GRID_POINTS = 2000;
  const DRAWS = 40000;
  // Multiples of the roots of different primes fill a cube evenly. There is one for each branch.
  const STEPS = [2, 3, 5, 7, 11, 13].map(Math.sqrt);
  const ERROR_BRANCH = 5;

  const quiz = document.querySelector("#quiz");
  const { questions, parameters, shapes, max_u } = JSON.parse(
    quiz.querySelector("script").textContent,
  );
  const figure = document.querySelector(".chart");
  const panel = element("div", quiz);
  // The chosen answer to each question. Going back keeps them, so that the reader sees their own.
  let given = [];

  function element(tag, parent, textContent = "", className = "") {
    const child = Object.assign(document.createElement(tag), { textContent, className });
    return parent.appendChild(child);
  }

  function button(parent, text, onclick) {
    return Object.assign(element("button", parent, text), { onclick });
  }

  // The inverse of a Beta's distribution function, on a grid from 0 to `top`.
  function quantiles(a, b, top) {
    const x = Array.from({ length: GRID_POINTS }, (_, i) => (top * (i + 0.5)) / GRID_POINTS);
    let total = 0;
    const below = x.map((v) => (total += v ** (a - 1) * (1 - v) ** (b - 1)));
    return (share) => x[firstAtLeast(below, share * total)];
  }

  // The position of the first of some rising values to reach a target, found by halving.
  function firstAtLeast(values, target) {
    let low = 0;
    let high = values.length - 1;
    while (low < high) {
      const middle = Math.floor((low + high) / 2);
      if (values[middle] >= target) high = middle;
      else low = middle + 1;
    }
    return low;
  }

  // PHM's six parameters, from the six branches of its tree.
  function toParameters(branches) {
    const thetas = branches.slice(0, 4);
    const [v, u] = branches.slice(4);
    return [...thetas.map((theta) => (1 - u) * (1 - v) * theta), (1 - u) * v, u / 2];
  }

  function posterior() {
    const shape = (side, j) => given.reduce((n, answer) => n + answer[side][j], shapes[side][j]);
    const branches = STEPS.map((_, j) =>
      quantiles(shape("taken", j), shape("passed", j), j === ERROR_BRANCH ? max_u : 1),
    );
    // Evenly spread points stand in for random ones, so the same answers give the same chart.
    const draws = Array.from({ length: DRAWS }, (_, i) =>
      toParameters(branches.map((at, j) => at(((i + 1) * STEPS[j]) % 1))),
    );
    return parameters.map(({ name }, j) => {
      const values = Float64Array.from(draws, (draw) => draw[j]).sort();
      const mean = values.reduce((a, b) => a + b) / DRAWS;
      const at = (share) => values[Math.round(share * DRAWS)];
      return { parameter: name, mean, low: at(0.025), high: at(0.975) };
    });
  }

  function ask(position) {
    const question = questions[position];
    element("p", panel, `Question ${position + 1} of ${questions.length}`, "title");
    element("blockquote", panel, question.premises, "premises");
    const answers = element("div", panel, "", "answers");
    for (const answer of question.answers) {
      const choice = button(answers, answer.words, () => {
        given[position] = answer;
        moveTo(position + 1);
      });
      choice.setAttribute("aria-pressed", answer === given[position]);
    }
    if (position > 0) button(element("div", panel, "", "moves"), "Back", () => moveTo(position - 1));
  }

  function reviewAnswers() {
    const right = given.filter((answer) => answer.valid).length;
    const score = `${right} of your ${given.length} answers agreed with logic.`;
    element("p", panel, `${score} Here they are, one by one.`, "score");
    const list = element("ol", panel, "", "review");
    given.forEach((answer, position) => {
      const item = element("li", list);
      element("p", item, questions[position].premises, "premises");
      element("p", item, `You chose “${answer.words}”. ${answer.logic}`);
      element("p", item, answer.heuristic);
    });
  }

  function beside(average, { low, high }) {
    if (low > average) return "so yours is probably higher";
    if (high < average) return "so yours is probably lower";
    return "and your answers do not set you apart from that";
  }

  function explainParameters(you) {
    element("p", panel, "What your answers say about you", "title");
    const list = element("ul", panel, "", "parameters");
    parameters.forEach(({ label, meaning, average }, j) => {
      const [mean, low, high] = [you[j].mean, you[j].low, you[j].high].map((x) => x.toFixed(2));
      const item = element("li", list);
      element("strong", element("p", item), label);
      element("p", item, `${meaning} is about ${mean}, and very likely from ${low} to ${high}.`);
      element("p", item, `Other people average ${average.toFixed(2)}, ${beside(average, you[j])}.`);
    });
  }

  function conclude(you) {
    element("p", panel, "Your result", "title");
    reviewAnswers();
    explainParameters(you);
    const moves = element("div", panel, "", "moves");
    button(moves, "Back", () => moveTo(questions.length - 1));
    button(moves, "Start again", () => {
      given = [];
      moveTo(0);
    });
  }

  // Show the question at this position, or the result after the last.
  function show(position) {
    const finished = position === questions.length;
    const you = finished ? posterior() : [];
    panel.replaceChildren();
    if (finished) conclude(you);
    else ask(position);
    figure.datasets = { you };
    figure.view?.data("you", you).runAsync();
  }

  function moveTo(position) {
    show(position);
    const buttons = panel.querySelectorAll("button");
    buttons.forEach((each) => (each.disabled = true));
    setTimeout(() => buttons.forEach((each) => (each.disabled = false)), PAUSE_MS);

    // On a phone the last answers are a screen below the premises.
    const title = panel.querySelector(".title");
    title.tabIndex = -1;
    title.focus({ preventScroll: true });
    panel.scrollIntoView({ block: "start", behavior: "instant" });
  }

  quiz.querySelector("p").remove();
  show(0);
})();
