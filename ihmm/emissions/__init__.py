"""What a state emits, one family a file.

The sampler sees its data as `Sequences`, of single tokens, or as `Steps`, of any other families.
The two have the same methods, and those are all that it knows of emissions.
"""

from ihmm.emissions.bags import Bags
from ihmm.emissions.gaussian import Gaussian
from ihmm.emissions.product import Emissions, Steps
from ihmm.emissions.tokens import Sequences

Data = Sequences | Steps

__all__ = ["Bags", "Data", "Emissions", "Gaussian", "Sequences", "Steps"]
