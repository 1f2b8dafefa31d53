"""Each topic's terms, and its weights on the speakers, positions, classes or features."""

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from narratives.plots.grid import MOST_NAMED, shaded
from narratives.plots.style import new_figure, pattern_colour, shortened, styled, tinted

MOST_TOPICS = 28
_TERMS, _ACROSS = 8, 4


@styled
def draw_terms(topics: pd.DataFrame, terms: pd.DataFrame) -> Figure:
    """One panel of bars for each of the first topics, each scaled to its leading term."""
    topics = topics.head(MOST_TOPICS)
    across = min(len(topics), _ACROSS)
    down = -(-len(topics) // across)
    figure = new_figure(2.3 * across, 1.65 * down)
    for place, (topic, share) in enumerate(zip(topics["topic"], topics["share"], strict=True)):
        ax = figure.add_subplot(down, across, place + 1)
        own = terms[terms["topic"] == topic].head(_TERMS)
        lengths = own["weight"] / own["weight"].max()
        ax.barh(range(len(own)), lengths, 0.85, color=tinted(pattern_colour(topic), 0.55))
        for row, term in enumerate(own["term"]):
            ax.text(0.02, row, shortened(term, 32), va="center", size=8, in_layout=False)
        ax.set(xlim=(0, 1), ylim=(_TERMS - 0.5, -0.5))
        ax.set_title(f"Topic {topic} ({share:.0%})", size=9, pad=3)
        ax.set_axis_off()
    return figure


@styled
def draw_profiles(profiles: pd.DataFrame, terms: list[str]) -> Figure:
    """Topics by what else they have weights on. Of very many columns, the heaviest are drawn."""
    heaviest = profiles.max().nlargest(MOST_NAMED).index
    shown = profiles.loc[:, profiles.columns.isin(heaviest)]
    names = [f"{topic}: {', '.join(words.split(', ')[:3])}" for topic, words in enumerate(terms)]
    values = shown.to_numpy()
    figure, ax = shaded(
        values, names, list(shown), "Share of the topic", top=values.max() or 1, written="{:.0%}"
    )
    figure.axes[1].yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    cut = f" ({shown.shape[1]} of {profiles.shape[1]:,})" * (shown.shape != profiles.shape)
    ax.set(xlabel=f"{str(profiles.columns.name).capitalize()}{cut}", ylabel="Topic")
    return figure
