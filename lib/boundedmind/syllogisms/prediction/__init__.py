"""Predicting a person's next answer: rival theories, predictors and their scores.

Read `interface` first, which says what a predictor is, and `sequences`, which is what it sees.

- The models are in `rivals` (theories that list answers), `imagining` (a few samples),
  `predictors` (baselines and PHM) and `habits` (the best predictor, built on `features` and
  trained by `laplace_em`). All but `habits` end up as a `mixture` of answer tables.
- `entrants` names the models, and is the place to add one.
- `scoring` holds people out, and `comparison` makes tables of the result.
"""
