"""The paper's three experiments, their analyses, and the accounts of carry-over."""
