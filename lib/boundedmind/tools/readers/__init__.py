"""Reading studies from files as people save them.

Start at `syllogisms.read`. `select_all`, `estimates` and `judgments` read the other kinds of study,
and `kinds` tells which a file holds. All take the same four steps.

1. `opening` finds the header of each file and gives one `sheets.Sheet`, whose cells are all text.
2. `headers` says which column holds the person, the answer, and so on.
3. `selection` keeps the rows that `--where` asks for, and `recoding` translates the answers.
4. The cells are read and checked, for syllogisms by the module of `forms/` that knows their form.

The sheet records what was set aside or assumed, and names by its row whatever is refused.
"""
