"""All that serves users' own files.

`cli` reads the `options` of a command and calls its function in `commands/`. That has the data
read by `readers/`, and hands the study to its record in `kinds/`. `html/` writes the reports, and
`ccobra/` runs our predictors in the field's benchmark.
"""
