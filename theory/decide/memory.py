"""Proofs ask the same questions again and again, so one process answers each only once."""

from functools import lru_cache

# Only for a function of its arguments alone. One that shared a prover's steps, or a region's memo,
# would make an answer depend on what was asked before.
remembered = lru_cache(maxsize=4096)
