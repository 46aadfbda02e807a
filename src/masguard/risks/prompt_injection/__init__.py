"""An agent obeys an instruction that arrives inside data."""
