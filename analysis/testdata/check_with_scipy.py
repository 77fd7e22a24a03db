"""Check a report's summary.csv and comparisons.csv against SciPy, from its runs.csv.

An empty value is an unfinished run in the groups for which summary.csv counts some, and else a missing one.

Usage: python3 check_with_scipy.py REPORT_DIR
"""
import csv
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
from scipy import stats

Row = dict[str, str]
TOLERANCE = 1e-6
# SciPy 1.10's t quantile is right to about ten digits, which shows in intervals of millions of bytes.
RELATIVE_TOLERANCE = 1e-9


def read(path: Path) -> list[Row]:
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def interval(values: np.ndarray) -> list[float]:
    if len(values) < 2:
        return [values[0] if len(values) else np.nan, np.nan, np.nan]
    margin = stats.t.ppf(0.975, len(values) - 1) * stats.sem(values)
    return [values.mean(), values.mean() - margin, values.mean() + margin]


def mean_in_range(metric: str, values: np.ndarray) -> list[float]:
    if metric in ("converged", "promise_at_end") and len(values):
        return [values.mean(), *stats.binomtest(int(values.sum()), len(values)).proportion_ci(method="wilson")]
    mean, low, high = interval(values)
    least = -np.inf if metric.startswith("note_") else 0
    most = 1 if metric.endswith(("_fraction", "instability", "_balance")) or metric.startswith("outage") else np.inf
    return [mean, np.maximum(low, least), np.minimum(high, most)]


def median(values: np.ndarray) -> list[float]:
    if not len(values):
        return [np.nan] * 3
    ordered, rank = np.sort(values), int(stats.binom.ppf(0.025, len(values), 0.5))
    return [np.median(values), *([ordered[rank - 1], ordered[-rank]] if rank else [np.nan, np.nan])]


def positive_ranks(differences: np.ndarray, axis: int) -> np.ndarray:
    return (stats.rankdata(abs(differences), axis=axis) * (differences > 0)).sum(axis=axis)


def signed_rank_p(differences: np.ndarray) -> float:
    nonzero = np.nan_to_num(differences[differences != 0], posinf=1e300, neginf=-1e300)
    if len(nonzero) < 2:
        return 1.0 if len(differences) else np.nan
    if len(nonzero) > 50:
        return stats.wilcoxon(nonzero, method="approx").pvalue
    if len(set(abs(nonzero))) == len(nonzero):
        return stats.wilcoxon(nonzero, method="exact").pvalue
    if len(nonzero) > 14:
        # Too many signs to try one by one: add up the distribution of the doubled ranks' sum.
        chances = np.ones(1)
        for rank in (2 * stats.rankdata(abs(nonzero))).astype(int):
            chances = np.convolve(chances, [0.5] + [0] * (rank - 1) + [0.5])
        found = int(2 * positive_ranks(nonzero, 0))
        return min(1.0, 2 * chances[: found + 1].sum(), 2 * chances[found:].sum())
    return stats.permutation_test(
        (nonzero,), positive_ranks, permutation_type="samples", n_resamples=np.inf, vectorized=True
    ).pvalue


def holm(p: float, family: list[float]) -> float:
    ordered = np.sort([other for other in family if not np.isnan(other)])
    scaled = ordered * np.arange(len(ordered), 0, -1)
    return np.nan if np.isnan(p) else min(1.0, scaled[ordered <= p].max())


def gap(row: Row, columns: list[str], expected: list[float]) -> float:
    found = [float(row[column] or "nan") for column in columns]
    if not np.allclose(found, expected, rtol=RELATIVE_TOLERANCE, atol=TOLERANCE, equal_nan=True):
        sys.exit(f"{row} should have {dict(zip(columns, expected))}")
    return max([abs(a - b) for a, b in zip(found, expected) if np.isfinite(a)], default=0)


def main(folder: Path) -> None:
    runs, summary, comparisons = (read(folder / f"{name}.csv") for name in ("runs", "summary", "comparisons"))
    keys = list(summary[0])[: list(summary[0]).index("algorithm")]

    def place(row: Row, algorithm: str) -> tuple[str, ...]:
        return (*(row[key] for key in keys), algorithm)

    groups = defaultdict(list)
    for run in runs:
        groups[place(run, run["algorithm"])].append(run)
    censored = {(place(row, row["algorithm"]), row["metric"]) for row in summary if row["unfinished"] != "0"}

    def values(row: Row, algorithm: str) -> dict[str, float]:
        group, metric = place(row, algorithm), row["metric"]
        kept = (run for run in groups[group] if run[metric] or (group, metric) in censored)
        return {run["repetition"]: float(run[metric] or "inf") for run in kept}

    gaps = []
    for row in summary:
        sample = np.array(list(values(row, row["algorithm"]).values()))
        finished = sample[np.isfinite(sample)]
        expected = [len(finished), *mean_in_range(row["metric"], finished), len(sample) - len(finished)]
        gaps.append(gap(row, ["n", "mean", "ci_low", "ci_high", "unfinished"], expected))
        gaps.append(gap(row, ["median", "median_low", "median_high"], median(sample)))
    families: dict[str, list[float]] = defaultdict(list)
    ps = []
    for row in comparisons:
        ours, theirs = values(row, row["algorithm"]), values(row, row["baseline"])
        pairs = [(ours[repetition], theirs[repetition]) for repetition in ours if repetition in theirs]
        differences = np.array([0 if a == b else a - b for a, b in pairs])
        finished = np.array([a - b for a, b in pairs if np.isfinite(a + b)])
        ps.append(signed_rank_p(differences))
        families[row["metric"]].append(ps[-1])
        expected = [len(finished), *interval(finished), ps[-1]]
        gaps.append(gap(row, ["pairs", "difference", "ci_low", "ci_high", "p"], expected))
        counts = [sum(differences < 0), sum(differences > 0), sum(differences == 0)]
        gaps.append(gap(row, ["wins", "losses", "ties"], counts))
    gaps += [gap(row, ["p_holm"], [holm(p, families[row["metric"]])]) for row, p in zip(comparisons, ps)]
    print(f"{len(summary)} summaries and {len(comparisons)} comparisons agree; the largest gap is {max(gaps):.1e}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
