"""Planning a study for the hierarchical fit: how many people, and which syllogisms.

Start with `population`, which `pilots` takes from a fit. `information` says how much answers reveal
about people and their population. From that, `power` finds the chance of detecting a difference,
and `choosing` picks syllogisms, which `rehearsal` tries on simulated people. `result` shows a plan.
"""
