"""Predicting a person's next answer: rival theories, predictors and their scores."""
