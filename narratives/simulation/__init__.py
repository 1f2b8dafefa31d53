"""Made-up studies whose answers are known."""

from narratives.simulation.multimodal import MultimodalStudy, simulate_multimodal
from narratives.simulation.speech import simulate_study

__all__ = ["MultimodalStudy", "simulate_multimodal", "simulate_study"]
