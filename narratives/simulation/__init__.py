"""Made-up studies whose answers are known."""

from narratives.simulation.speech import simulate_study

__all__ = ["simulate_study"]
