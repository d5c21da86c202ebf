"""Where theory and numerics meet. It imports neither: torch takes seconds to load."""

import os

# SymPy reads this as it loads. At its 1,000 a proof forgets what it has built, and is slower.
os.environ.setdefault("SYMPY_CACHE_SIZE", "50000")
