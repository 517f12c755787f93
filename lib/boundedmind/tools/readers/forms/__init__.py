"""The forms in which a study of syllogisms is saved.

`detection` tells them apart by their headers. `trials` and `wide` read single answers, with
`answers` for their codes, `order` for their sequence, and `doubts` for whether they are people's
answers at all. `pooled` reads tables, and `cells` says what their numbers are. `statements` reads
the text of one cell.
"""
