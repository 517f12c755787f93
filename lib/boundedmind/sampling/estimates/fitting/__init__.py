"""Fitting an account to each person.

`least_squares` fits mean judgments, and gives `likelihood` its start. That fits whole distributions
of answers, and so the number of samples too. Both use `descent`. `result` is what a user gets.
"""
