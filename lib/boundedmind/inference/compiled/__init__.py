"""Any arithmetic, recorded once and then run and differentiated by one compiled kernel.

A hierarchical fit needs a theory's value and slope for every person, some 100,000 times, which no
Python function can deliver. So the function is run once on `stand_ins` for numbers, whose
`recording` is a `program`. The `kernel` runs that on `batches` of people.

A library for automatic differentiation would do the same job more slowly. On our density, JAX took
2 to 8 times as long as this kernel, and PyTensor 3 to 4 times.
"""
