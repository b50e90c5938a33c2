"""How any request is taken in, given its turn and answered."""
