"""Throughput, latency and memory."""

from .accuracy import FILES
from .markdown import DASH, number, table, value_range, whole
from .results import Results, lookup

SYSTEMS = {
    "small": "`small`",
    "small in a host": "`small` as the `xlmrsa` component",
    "large": "`large`",
    "stock spaCy": "Stock spaCy on XLM-R base",
    "stock spaCy on MiniLM": "Stock spaCy on MiniLM",
}
INTERFACES = SYSTEMS | {
    "nlp(text)": "`nlp(text)`",
    "nlp.pipe": "`nlp.pipe`",
    "n_process=2": "`nlp.pipe(n_process=2)`",
}
SCRIPTS = "Latin", "Arabic", "CJK"
SHAPES = {"sentences": "Single sentences", "reviews": "Reviews", "long": "One long text"}
RATE = "sentences_per_second"
SYSTEM_HEADER = "", "Sentences per second", "Latency, ms", "Peak MB"


def largest(sizes: dict) -> dict:
    return sizes[max(sizes, key=int)]


def by_shape(figures: dict) -> list[str]:
    return [" / ".join(whole(figures[f"{s} {shape}"]) for s in SCRIPTS) for shape in SHAPES]


def speedup(results: Results, file: str, shape: str) -> str:
    """`nlp.pipe` against stock spaCy at the larger size, as a range over the scripts."""
    ours, stock = (
        largest(results(file, "interfaces", name))[RATE] for name in ("nlp.pipe", "stock spaCy")
    )
    return value_range(ours[f"{s} {shape}"] / stock[f"{s} {shape}"] for s in SCRIPTS)


def speedup_on_sentences(results: Results) -> str:
    return whole(results("speed", "times_stock_spacy", "sentences"))


def speedups_without_vnni(results: Results) -> str:
    own = results("speed_without_vnni", "times_stock_spacy")
    return f"{whole(own['sentences'])} times on sentences and {whole(own['reviews'])} on reviews"


def memory(results: Results) -> str:
    return whole(results("speed_without_vnni", "sentences", "small", "peak_memory_mb"))


def hardware(results: Results) -> str:
    return f"{results('speed', 'cores')} cores of an {results('speed', 'processor')}"


def throughput(results: Results) -> str:
    own = results("speed_without_vnni")
    rows = [
        [*system_row(name, figures), number(own["reviews"][name]["texts_per_second"])]
        for name, figures in own["sentences"].items()
    ]
    caption = f"On {own['cores']} cores of an {own['processor']}:\n\n"
    return caption + table([*SYSTEM_HEADER, "Whole reviews per second"], rows)


def peer_throughput(results: Results) -> str:
    own = results("speed", "peers")
    rows = [system_row(name, figures) for name, figures in own["systems"].items()]
    return f"On {own['cores']} cores of an {own['processor']}:\n\n{table(SYSTEM_HEADER, rows)}"


def system_row(name: str, figures: dict) -> list[str]:
    return [
        SYSTEMS.get(name, name),
        whole(figures["texts_per_second"]),
        number(figures.get("one_sentence_ms")),
        whole(figures.get("peak_memory_mb")),
    ]


def first_result(results: Results) -> str:
    seconds = results("speed_without_vnni", "first_result_seconds")
    return ", ".join(f"{number(value)} s ({install})" for install, value in seconds.items())


def int8_operations(results: Results) -> str:
    own = results("speed", "peers", "int8")
    rows = [
        ["The linear layers of `small`", whole(lookup(own, "small_gop_per_second"))],
        ["torch on large matrices", whole(lookup(own, "machine_gop_per_second"))],
    ]
    return table(["", "Billions of int8 operations per second"], rows)


def peers(results: Results) -> str:
    def f1(name: str) -> float | None:
        if name in FILES:
            return results(FILES[name], "sets", "semeval2016-en", "aspects")
        return results("speed", "peers", "english", name, "f1")

    rows = [
        [SYSTEMS.get(name, name), number(f1(name)), whole(own["texts_per_second"])]
        for name, own in results("speed", "peers", "english").items()
    ]
    return table(["English restaurants", "Term + polarity F1", "Sentences per second"], rows)


def interface_table(results: Results, file: str) -> str:
    rows = [
        [
            INTERFACES.get(name, name),
            whole(int(size)),
            *by_shape(own[RATE]),
            whole(own["peak_memory_mb"]),
        ]
        for name, sizes in results(file, "interfaces").items()
        if name not in ("processor", "memory", "components")
        for size, own in sizes.items()
    ]
    ratios = (speedup(results, file, shape) for shape in SHAPES)
    rows.append(["**`nlp.pipe` ÷ stock spaCy**", "The larger", *ratios, DASH])
    caption = f"On an {results(file, 'interfaces', 'processor')}:\n\n"
    return caption + table(["", "Sentences", *SHAPES.values(), "Peak MB"], rows)


def interfaces(results: Results) -> str:
    return interface_table(results, "speed")


def interfaces_without_vnni(results: Results) -> str:
    return interface_table(results, "speed_without_vnni")


def components(results: Results) -> str:
    sizes = results("speed", "interfaces", "components")
    rows = [[name, *by_shape(own)] for name, own in largest(sizes)["cpu_microseconds"].items()]
    outside = " and ".join(
        f"{own['percent_outside_encoder']}% at {int(size):,} sentences"
        for size, own in sizes.items()
    )
    return f"{table(['', *SHAPES.values()], rows)}\n\nTime outside the encoder: {outside}."


def long_job_memory(results: Results) -> str:
    memory = results("speed", "interfaces", "memory")
    header = ["Sentences", *(whole(int(count)) for count in memory)]
    return table(header, [["MB", *map(whole, memory.values())]])


def commands(results: Results) -> str:
    rows = [
        [
            f"`{name}`",
            " / ".join(whole(int(size)) for size in sizes),
            " / ".join(number(own["seconds"]) for own in sizes.values()),
            " / ".join(whole(own["peak_memory_mb"]) for own in sizes.values()),
        ]
        for name, sizes in results("speed", "commands").items()
        if name != "processor"
    ]
    caption = f"On an {results('speed', 'commands', 'processor')}:\n\n"
    return caption + table(["Command", "Reviews", "Seconds", "Peak MB"], rows)


def analyze_command(results: Results) -> str:
    own = results("analyze")
    runs = [("`xlmrsa analyze`", run) for run in own["command"]] + [("`nlp.pipe`", own["pipe"])]
    rows = [
        [name, *(whole(run.get(key)) for key in ("rows", "rows_per_second", "peak_memory_mb"))]
        for name, run in runs
    ]
    caption = f"On {own['cores']} cores of an {own['processor']}:\n\n"
    return caption + table(["", "Rows", "Rows per second", "Peak MB"], rows)


BUILDERS = (
    speedup_on_sentences,
    speedups_without_vnni,
    memory,
    hardware,
    throughput,
    peer_throughput,
    first_result,
    int8_operations,
    peers,
    interfaces,
    interfaces_without_vnni,
    components,
    long_job_memory,
    commands,
    analyze_command,
)
