"""Results folders, and the files in them with their format numbers."""
