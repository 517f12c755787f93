"""How people differ in PHM.

`populations` has three accounts of that. `inputs` turns a study into the arrays of a hierarchical
model, `beta_density` is the density of the beta model, and `implications` works on its draws.
`planning` simulates people to find the power of a t test.
"""
