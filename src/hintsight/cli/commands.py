"""What each command does with its arguments. Each imports only what it needs, so that all start quickly."""

import json
import sys
from argparse import Namespace
from contextlib import chdir
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hintsight.errors import InputError
from hintsight.pipeline import files
from hintsight.user.terminal import aligned, progress_bar, wrapped

if TYPE_CHECKING:
    from hintsight.user.replay import Replay

PLOT_FORMATS = (".png", ".pdf", ".svg")


def audit(arguments: Namespace) -> bool:
    from hintsight.cli.audit import Audit, table

    here = Path.cwd()
    with chdir(next((folder for folder in (here, *here.parents) if (folder / "Snakefile").exists()), here)):
        found = Audit(arguments.id, arguments.preset)
        problems, sound = list(found.problems()), bool(found.claims)
        sound &= all(study.status != "damaged" for study in found.studies.values())
        content: dict[str, Any] = {"claims": list(map(found.record, found.claims))}
        if not found.claims:
            shown = ""
        elif arguments.replay:
            if not (rows := list(found.replays())):
                raise InputError(f"there is no witness to replay; the experiments are run by {found.command}")
            content, shown = {"replayed": rows}, table(rows, digits=12)
            if not all(row["agrees"] for row in rows):
                problems, sound = [*problems, "The replay does not give the stored numbers."], False
        else:
            shown = found.card() if arguments.id else found.ledger()
    if arguments.json:
        _print_json(content | {"problems": problems})
    elif shown:
        print(shown, flush=True)
    # Last, where a long page leaves the eye.
    sys.stderr.writelines(f"hintsight: {problem}\n" for problem in problems)
    return sound


def replay(arguments: Namespace) -> bool:
    _check_outputs(arguments)
    from hintsight.user import tables
    from hintsight.user.rounds import Rounds

    with progress_bar("replay") as progress:
        rounds = Rounds.of(*tables.read(arguments.rounds, "losses", "hints"))
        from hintsight.cli import curves
        from hintsight.user import replay  # after the file, so that a bad one is refused at once

        result = replay.replay(rounds, arguments.set, arguments.learner, arguments.alpha, progress)
    if arguments.json:
        _print_json(result.summary())
    else:
        print(aligned(_replay_lines(result)))
    if arguments.curve:
        files.write(arguments.curve.resolve(), curves.table(result))
    if arguments.plot:
        files.write(arguments.plot.resolve(), curves.plot(result, arguments.plot.suffix[1:].lower()))
    return True


def _check_outputs(arguments: Namespace) -> None:
    if arguments.plot and arguments.plot.suffix.lower() not in PLOT_FORMATS:
        raise InputError(f"the plot's name must end in {', '.join(PLOT_FORMATS)}, unlike {arguments.plot}")
    taken = [Path(name) for name in (arguments.rounds, arguments.set, arguments.learner)]
    for output in filter(None, (arguments.curve, arguments.plot)):
        if output.exists() and not output.is_file():
            raise InputError(f"cannot write {output}: it is a folder or a device")
        for other in taken:
            if output.resolve() == other.resolve() or (
                output.exists() and other.exists() and output.samefile(other)
            ):
                raise InputError(f"writing {output} would overwrite {other}: choose another name")
        taken.append(output)


def _replay_lines(result: "Replay") -> list[tuple[str, str]]:
    margin = "none, as every loss is zero" if result.margin is None else f"{result.margin:.6g}"
    bound = f"none claimed: {result.reason}"
    if result.bound is not None:
        bound = f"{result.bound:.8g}, by {result.reason}"
        bound += f" (the trivial 2GRT is lower: {result.trivial_bound:.8g})" * (
            result.trivial_bound < result.bound
        )
    lines = {
        "game": f"{result.learner} on {result.set}, dimension {result.dimension}, {result.rounds:,} rounds",
        "regret": f"{result.regret:.8g}" + (f" ± {result.error:.1g}" if result.error else ""),
        "bound": bound,
        "regret/bound": result.worst_ratio is not None and f"{result.worst_ratio:.4g} at worst",
        "margin": margin
        + (f", and α = {result.alpha:.6g} was given" if result.alpha != result.margin else ""),
        "largest loss": f"{result.loss_bound:.6g}",
        "distinct hints": result.distinct_hints and f"{result.distinct_hints:,}",
        "wrong rows": ", ".join(map(str, result.wrong_rows))
        + ", …" * (result.wrong_hints > len(result.wrong_rows)),
    }
    return [(name, line) for name, line in lines.items() if line]


def minimax(arguments: Namespace) -> bool:
    from hintsight.user import tables

    with progress_bar("minimax") as progress:
        (losses,) = tables.read(arguments.losses, "losses")
        from hintsight.hints.values.minimax import minimax
        from hintsight.user import sets

        result = minimax(sets.action_set(arguments.set, losses.shape[1]), losses, arguments.horizon, progress)
    if arguments.json:
        certificate = vars(result.certificate) | {"statement": str(result.certificate)}
        _print_json(
            {"trivial": result.trivial, "horizon": arguments.horizon}
            | vars(result)
            | {"certificate": certificate}
        )
        return True
    hint = "none is valid for all these losses, so the theorems on hints do not cover this game"
    if result.hint is not None:
        hint = (
            f"({', '.join(f'{x:.6g}' for x in result.hint.round(12) + 0)}), with margin {result.margin:.6g}"
        )
    value = f"{result.value:.10g}" + (f" ± {result.error:.1g}" if result.error else "")
    lines = {
        "trivial": "yes" if result.trivial else "no",
        "value": f"{value} over {arguments.horizon:,} rounds",
    }
    print(aligned((lines | {"best hint": hint}).items()), wrapped(str(result.certificate)), sep="\n\n")
    return True


def learners(arguments: Namespace) -> bool:
    from hintsight.hints.registry import LEARNERS

    print(aligned((name, entry.description) for name, entry in LEARNERS.items()))
    return True


def init(arguments: Namespace) -> bool:
    from hintsight.cli.project import write_workflow

    write_workflow(arguments.folder)
    print(f"Wrote the workflow into {arguments.folder}. Run there: snakemake --cores all")
    return True


def _print_json(content: dict[str, Any]) -> None:
    print(json.dumps(files.plain(content), indent=1))
