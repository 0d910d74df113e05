"""Draw F1 against speed in docs/speed.svg, from the results of peer_speed.py and accuracy.py.

python benchmarks/plot.py
"""

from pathlib import Path

import matplotlib
from accuracy import FILES, RESULTS
from matplotlib.figure import Figure
from measuring import SPEED, read_results

PLOT = Path(__file__).parent.parent / "docs" / "speed.svg"


def main() -> None:
    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "xlmrsa"})
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    for system, own in read_results(SPEED)["peers"]["english"].items():
        if system in FILES:
            f1 = read_results(RESULTS / FILES[system])["sets"]["semeval2016-en"]["aspects"]
        else:
            f1 = own["f1"]
        point = own["texts_per_second"], f1
        axes.scatter(*point, s=60, color="#0b6bcb" if system in FILES else "#777777")
        axes.annotate(system, point, xytext=(0, 8), textcoords="offset points", ha="center")
    axes.set(xscale="log", xlabel="Sentences a second, on two cores", ylabel="Term + polarity F1")
    axes.set_xticks([30, 100, 300, 1000], ["30", "100", "300", "1,000"])
    figure.suptitle("SemEval-2016, English restaurants")
    axes.set_title("Grey: trained on its English sentences alone. Blue: as shipped", size=9)
    axes.margins(0.15)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(PLOT, metadata={"Date": None})


if __name__ == "__main__":
    main()
