"""The page on which an expert groups images, and its local server."""
