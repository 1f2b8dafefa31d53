"""The page of a fit: what it says, and the data behind what it does."""
