"""Measures a table's rows with their sides interleaved, judges the targets and prints Markdown."""

import math
import textwrap
from collections import Counter
from dataclasses import dataclass, field
from statistics import median
from typing import Callable, Iterable

from clients import Run, expect

PERCENTILES = {"p50": 0.5, "p99": 0.99, "p99.9": 0.999, "Worst": 1.0}


@dataclass
class Figures:
    """One side's medians over the rounds of a row."""

    rate: float
    seconds: float
    cpu_each: float  # seconds of the clients' CPU time for each item
    grown_bytes: float
    bytes_each: float
    instructions: float
    milliseconds: dict[str, float]  # by percentile
    busy: int  # over all rounds


@dataclass
class Column:
    """A figure worked out from a row's sides, and perhaps a target for it."""

    title: str
    figure: Callable[[dict[str, Figures]], float]
    at_least: float | None = None
    at_most: float | None = None
    unit: str = "x"


def speed(title: str, side: str, *baselines: str, at_least: float | None = None) -> Column:
    """The side's rate over that of the fastest baseline."""

    def figure(sides: dict[str, Figures]) -> float:
        return sides[side].rate / max(sides[name].rate for name in baselines)

    return Column(title, figure, at_least)


def cost(title: str, side: str, baseline: str, at_most: float | None = None) -> Column:
    return Column(title, lambda sides: sides[baseline].rate / sides[side].rate, at_most=at_most)


@dataclass
class Row:
    name: str
    sides: dict[str, Callable[[], Run]]
    columns: list[Column]
    rounds: int = 5
    cpu_time: bool = True  # the rate is per second of the client's CPU, else of the wall clock
    agree: list[tuple[str, ...]] = field(default_factory=list)  # sides that must answer alike


@dataclass
class Table:
    name: str
    title: str
    method: str
    rows: list[Row]
    latencies: bool = False


def _percentiles(run: Run) -> list[float]:
    ordered = sorted(run.nanoseconds) or [math.nan]
    return [ordered[math.ceil(share * len(ordered)) - 1] / 1e6 for share in PERCENTILES.values()]


def _sample(run: Run, cpu_time: bool) -> list[float]:
    """The fields of Figures for one run, flat, with the busy errors last."""
    seconds = run.cpu_seconds if cpu_time else run.wall_seconds
    busy = run.counts["busy"]
    rate = (run.items - busy) / seconds
    costs = [run.cpu_seconds / run.items, run.grown_bytes, run.grown_bytes / run.items]
    return [rate, seconds, *costs, run.instructions, *_percentiles(run), busy]


def _summarise(samples: list[list[float]]) -> Figures:
    *series, busy = zip(*samples)
    medians, count = list(map(median, series)), len(PERCENTILES)
    return Figures(*medians[:-count], dict(zip(PERCENTILES, medians[-count:])), sum(busy))


def _check_agreement(row: Row, runs: dict[str, Run]) -> None:
    for group in row.agree:
        answers = [runs[name].answers for name in group if name in runs]
        pairs = Counter(zip(*(each.values() for each in answers)))
        differing = {words: count for words, count in pairs.items() if len(set(words)) > 1}
        expect(f"answers that differ among {group}", differing, {})


def measure(row: Row) -> dict[str, Figures]:
    """Every round runs each side once, starting one side later than the round before."""
    names = list(row.sides)
    samples: dict[str, list[list[float]]] = {name: [] for name in names}
    for turn in range(row.rounds):
        order = [names[(turn + place) % len(names)] for place in range(len(names))]
        runs = {name: row.sides[name]() for name in order}
        _check_agreement(row, runs)
        for name, run in runs.items():
            samples[name].append(_sample(run, row.cpu_time))
    return {name: _summarise(samples[name]) for name in names}


def number(value: float) -> str:
    """Three significant digits: the rest is noise, unless it is a count."""
    if isinstance(value, int):
        return f"{value:,}"
    places = 2 - math.floor(math.log10(value)) if value else 0
    return f"{round(value, places):,.{max(places, 0)}f}"


def judge(column: Column, sides: dict[str, Figures]) -> tuple[str, bool | None]:
    """The cell, and whether its target was met: None if it has none."""
    value = column.figure(sides)
    cell = number(value) + column.unit
    if column.at_least is not None:
        met, target = value >= column.at_least, f"≥ {column.at_least:g}"
    elif column.at_most is not None:
        met, target = value <= column.at_most, f"≤ {column.at_most:g}"
    else:
        return cell, None
    return f"{cell} ({target}: {'met' if met else '**missed**'})", met


def print_line(cells: Iterable[str]) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def print_header(labels: list[str], figures: list[str]) -> None:
    print()
    print_line([*labels, *figures])
    print("|" + "---|" * len(labels) + "--:|" * len(figures))


def print_heading(table: Table) -> None:
    print(f"\n## {table.title}\n\n{textwrap.fill(' '.join(table.method.split()), 100)}")


def print_latencies(measured: dict[str, dict[str, Figures]]) -> None:
    print_header(["Latency, ms", "Side"], [*PERCENTILES, "Busy errors"])
    for name, sides in measured.items():
        for place, (side, figures) in enumerate(sides.items()):
            latencies = map(number, figures.milliseconds.values())
            print_line(["" if place else name, side, *latencies, str(figures.busy)])
