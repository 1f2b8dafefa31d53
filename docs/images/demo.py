"""Draw demo.png from the demo's results: python docs/images/demo.py results/demo"""

import sys
from pathlib import Path

from matplotlib.figure import Figure

from narratives.study import Study

study = Study.load(sys.argv[1])
comparison = study.comparisons["correct"]
figure = Figure(figsize=(12.5, 8.6))
study.plot.flow(ax=figure.add_axes((0.0, 0.44, 0.68, 0.56)))
for bottom, end in ((0.72, "from"), (0.44, "to")):
    pattern = int(comparison.table[end].iloc[0])
    study.plot.pattern(pattern, ax=figure.add_axes((0.7, bottom, 0.3, 0.27)))
study.plot.comparison(comparison, ax=figure.add_axes((0.0, 0.0, 1.0, 0.43)))
figure.text(0.005, 0.01, "Simulated data, from narratives demo", color="#6e7781")
figure.savefig(Path(__file__).with_suffix(".png"), dpi=130)
