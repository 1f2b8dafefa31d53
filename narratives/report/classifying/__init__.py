"""The words of the page of `classify`: its answer, its advice and its methods."""
