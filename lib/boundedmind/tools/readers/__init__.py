"""Reading studies from files as people save them.

Start at `syllogisms.read` or `judgments.read_judgments`. Both take the same three steps.

1. `opening.open_sheet` finds the header and gives a `sheets.Sheet`, whose cells are all text.
   `text_files` and `workbooks` know the two kinds of file, and `grids` holds what they share.
2. `Sheet.roles` says which column holds the person, the answer, and so on.
3. The cells are read and checked: single answers by `trials`, tables of counts or shares by
   `pooled`, and the text of one cell by `statements`.

Whatever is skipped or assumed becomes a notice, and whatever is refused is named by its row.
"""
