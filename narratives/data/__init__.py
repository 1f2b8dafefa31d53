"""What a study is made of: its corpus, cases, labels and provenance."""
