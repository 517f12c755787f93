"""Ordinary probability judgments, such as "How likely is a day to be cold and not rainy?".

Read `questions`, `identities` and `accounts` first: what is asked, what coherent answers obey, and
the two sampling accounts of why people's do not. `responses` turns a judgment into a round number.
`fitting` fits each person, `prediction` scores held-out blocks, and `carry_over` asks whether
samples are reused.
"""
