"""Pictures of chances, as PNG for forums and SVG for pages. They know no game."""

import io
import warnings
from collections.abc import Mapping, Sequence

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from tiltyard.text import printable

INK, FAINT = "#2b2622", "#ddd6cb"
COLOURS = ("#2f6690", "#c8681e")  # told apart also by the colour-blind
_LOSE_TO_WIN = LinearSegmentedColormap.from_list("", (COLOURS[1], "#faf7f1", COLOURS[0]))
_LONGEST_LABEL = 36

Series = Mapping[str, Sequence[float]]


def bars(
    title: str,
    labels: Sequence[str],
    series: Series,
    intervals: Sequence[tuple[float, float]] = (),
    unit: str = "%",
) -> Figure:
    """A bar for each label in each series, of which there are one or two.

    Values are shares, or with another `unit` plain numbers. `intervals` go with a single series.
    """
    figure, axes = _figure(title, 7.0, 1.0 + len(labels) * (0.12 + 0.17 * len(series)))
    thickness = 0.76 / len(series)
    for at, (name, values) in enumerate(series.items()):
        rows = [row + (at - (len(series) - 1) / 2) * thickness for row in range(len(labels))]
        axes.barh(rows, values, thickness, color=COLOURS[at], label=_label(name))
        ends = [high for _, high in intervals] or values
        for row, value, end in zip(rows, values, ends, strict=True):
            text = f" {value:.1%}" if unit == "%" else f" {value:,.0f}"
            axes.text(max(end, 0), row, text, va="center", size=8.5, color=INK)
        if intervals:
            axes.hlines(rows, *zip(*intervals, strict=True), color=INK, linewidth=1.2)
    axes.set_yticks(range(len(labels)), map(_label, labels), parse_math=False)
    axes.set_ylim(len(labels) - 0.5, -0.5)
    axes.margins(x=0.12)
    if unit == "%":
        axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=None))
    else:
        axes.set_xlabel(unit)
    axes.grid(axis="x", color=FAINT)
    axes.set_axisbelow(True)
    if len(series) > 1:
        legend = figure.legend(loc="outside lower center", ncols=2, frameon=False)
        for text_box in legend.get_texts():
            text_box.set_parse_math(False)
    return figure


def grid(
    title: str,
    rows: Sequence[str],
    columns: Sequence[str],
    chances: Sequence[Sequence[float]],
    reach: float = 0.5,
) -> Figure:
    """Chances in coloured cells, whose colours are full at `reach` either side of even."""
    cell = min(0.5, 16 / max(len(rows), len(columns)))
    size = min(9.0, cell * 50)
    figure, axes = _figure(title, max(2.6 + cell * 1.25 * len(columns), 7), 1.3 + cell * len(rows))
    axes.pcolormesh(chances, cmap=_LOSE_TO_WIN, vmin=0.5 - reach, vmax=0.5 + reach)
    axes.invert_yaxis()
    axes.xaxis.tick_top()
    for labels, axis in ((rows, axes.yaxis), (columns, axes.xaxis)):
        places = [at + 0.5 for at in range(len(labels))]
        axis.set_ticks(places, map(_label, labels), parse_math=False, size=size)
    decimals = int(reach < 0.5 and len(columns) <= 8)
    for row, line in enumerate(chances if cell >= 0.4 else ()):
        for column, chance in enumerate(line):
            colour = "white" if abs(chance - 0.5) > 0.75 * reach else INK
            text = f"{100 * chance:.{decimals}f}"
            axes.text(column + 0.5, row + 0.5, text, ha="center", va="center", size=9, color=colour)
    return figure


def svg(figure: Figure) -> bytes:
    """The same figure always gives the same bytes."""
    with rc_context({"svg.hashsalt": "tiltyard", "svg.fonttype": "none"}):
        return _drawn(figure, "svg", {"Date": None, "Creator": None})


def png(figure: Figure) -> bytes:
    return _drawn(figure, "png", {"Software": None})


def _drawn(figure: Figure, format: str, metadata: dict[str, None]) -> bytes:
    picture = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # such a letter shows as a box
        figure.savefig(picture, format=format, dpi=130, metadata=metadata)
    return picture.getvalue()


def _figure(title: str, width: float, height: float) -> tuple[Figure, Axes]:
    figure = Figure((width, height), layout="constrained")
    figure.suptitle(title, x=0.01, ha="left", weight="bold", size=11, color=INK, parse_math=False)
    axes = figure.add_subplot()
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0, labelcolor=INK, labelsize=9)
    return figure, axes


def _label(text: str) -> str:
    text = printable(text)
    return text if len(text) <= _LONGEST_LABEL else text[: _LONGEST_LABEL - 1] + "\u2026"
