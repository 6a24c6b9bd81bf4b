"""`hintsight replay`: runs learners on a table, and prints and saves their regrets."""

from argparse import Namespace
from typing import TYPE_CHECKING

from hintsight.cli import outputs
from hintsight.errors import InputError
from hintsight.pipeline import files
from hintsight.user import tables
from hintsight.user.terminal import aligned, progress_bar
from hintsight.user.wording import counted

if TYPE_CHECKING:
    from hintsight.user.replay import Replay

PLOT_FORMATS = (".png", ".pdf", ".svg")
Lines = list[tuple[str, str]]


def run(arguments: Namespace) -> int:
    if arguments.plot and arguments.plot.suffix.lower() not in PLOT_FORMATS:
        raise InputError(f"the plot's name must end in {', '.join(PLOT_FORMATS)}, unlike {arguments.plot}")
    inputs = [arguments.rounds, *outputs.input_files(arguments)]
    outputs.refuse_overwriting((arguments.curve, arguments.plot), inputs)
    with progress_bar("replay") as progress:
        arrays = tables.read(arguments.rounds, "losses", "hints")
        # Only now, so that a bad file is refused before Numba loads.
        from hintsight.cli import curves
        from hintsight.user import theorems
        from hintsight.user.replay import OPTIONS, replay
        from hintsight.user.rounds import Rounds

        rounds = Rounds.of(*arrays)
        del arrays  # the hints may have been copied
        options = {name: getattr(arguments, name) for name in OPTIONS}
        results = replay(rounds, theorems.resolve(arguments.learner, arguments.theorem), options, progress)
    if arguments.json:
        summaries = [result.summary() for result in results]
        outputs.print_json({"learners": summaries} if len(results) > 1 else summaries[0])
    else:
        print(several_learners(results) if len(results) > 1 else one_learner(results[0]))
    if arguments.curve:
        files.write(arguments.curve.resolve(), curves.table(results))
    if arguments.plot:
        files.write(arguments.plot.resolve(), curves.plot(results, arguments.plot.suffix[1:].lower()))
    return 0


def one_learner(result: "Replay") -> str:
    lines = [
        ("game", f"{result.learner} on {_game(result)}"),
        ("regret", _regret(result)),
        ("comparator", f"({', '.join(f'{x:.6g}' for x in result.comparator)})" if result.comparator else ""),
        ("bound", f"none claimed: {result.reason}" if result.bound is None else _bound(result)),
        ("regret/bound", "" if result.worst_ratio is None else f"{result.worst_ratio:.4g} at worst"),
        ("bound broken", _broken(result)),
        *_constants(result),
        ("distinct hints", f"{result.distinct_hints:,}" if result.distinct_hints else ""),
        *_rows(result),
    ]
    return aligned(line for line in lines if line[1])


def several_learners(results: list["Replay"]) -> str:
    shared = [("game", _game(results[0])), *_constants(results[0]), *_rows(results[0])]
    rows = [("learner", "regret", "bound", "regret/bound", "the bound's source, or why there is none")]
    for result in results:
        bound = "none" if result.bound is None else f"{result.bound:.8g}"
        ratio = "" if result.worst_ratio is None else f"{result.worst_ratio:.4g}"
        source = f"{result.reason}; broken {broken}" if (broken := _broken(result)) else result.reason
        rows.append((result.learner, _regret(result), bound, ratio, source))
    return aligned(line for line in shared if line[1]) + "\n\n" + aligned(rows)


def _game(result: "Replay") -> str:
    return f"{result.set}, dimension {result.dimension}, {counted(result.rounds, 'round')}"


def _regret(result: "Replay") -> str:
    error = f" ± {result.error:.1g}" if result.error else ""
    return f"{result.regret:.8g}{error}" + (f", the mean of {result.runs:,} runs" if result.runs > 1 else "")


def _bound(result: "Replay") -> str:
    text = f"{result.bound:.8g}, by {result.reason}"
    if result.bound and result.trivial_bound < result.bound:
        return f"{text} (the trivial 2GRT is lower: {result.trivial_bound:.8g})"
    return text


def _broken(result: "Replay") -> str:
    return f"first in round {result.broken_in:,}" if result.broken_in else ""


def _constants(result: "Replay") -> Lines:
    margin = "" if result.margin is None else f"{result.margin:.6g}"
    if margin and result.alpha not in (None, result.margin):
        margin += f", and α = {result.alpha:.6g} was used"
    largest = f"{result.largest_loss:.6g}"
    if result.loss_bound != result.largest_loss:
        largest += f", and G = {result.loss_bound:.6g} was used"
    return [("margin", margin), ("largest loss", largest)]


def _rows(result: "Replay") -> Lines:
    def listed(rows: list[int], count: int) -> str:
        return ", ".join(map(str, [*rows, "…"] if count > len(rows) else rows))

    return [
        ("wrong rows", listed(result.wrong_rows, result.wrong_hints)),
        (
            "no hint in rows",
            "" if result.margin is None else listed(result.missing_rows, result.missing_hints),
        ),
    ]
