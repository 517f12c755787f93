"""Whether one answer carries over to the next, and why.

`lags` measures it. `accounts` simulates people who reuse samples, and people whose beliefs drift or
differ between blocks. `contest` fits them, and checks how well a study of this size tells them
apart.
"""
