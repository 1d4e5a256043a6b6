"""How often each kind of 95% interval holds the truth, in simulated studies."""
