"""Another way to import `narratives.simulation.simulate_study`."""

from narratives.simulation import simulate_study

__all__ = ["simulate_study"]
