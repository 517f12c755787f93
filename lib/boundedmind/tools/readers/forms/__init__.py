"""The forms in which a study of syllogisms is saved.

`detection` tells them apart by their headers. `trials` and `wide` read single answers, with
`answers` for their codes, `order` for their sequence, `doubts` and its `sample` for whether they
are people's answers at all, and `remarks` for notices. `pooled` reads tables, `cells` says what
their numbers are, and `totals` makes a study of them. `statements` reads the text of one cell.
"""
