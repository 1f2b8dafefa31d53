"""The topics of a corpus: from tokens to a model of `narratives.topics`, and on to tables."""
