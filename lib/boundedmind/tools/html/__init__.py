"""Reports. Each kind of study has a module that computes, and a template that has the prose.

`page` fills a template of `templates/` and writes the file, `wording` rounds and labels tables, and
`drawing` turns charts into images.
"""
