format: jb-book
root: book/welcome
parts:
  - caption: Heuristics for syllogisms
    numbered: 1
    chapters:
      - file: chapters/syllogisms/syllogisms
      - file: chapters/syllogisms/equations
      - file: chapters/syllogisms/fitting
      - file: chapters/syllogisms/ablation
      - file: chapters/syllogisms/inconsistencies
      - file: chapters/syllogisms/most-and-few
  - caption: Reference
    chapters:
      - file: book/claims
      - file: book/data
      - file: book/bibliography
