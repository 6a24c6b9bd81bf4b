"""`hintsight minimax`: the exact value of the game on a table of losses."""

from argparse import Namespace

from hintsight.cli.outputs import print_json
from hintsight.user import tables
from hintsight.user.terminal import aligned, progress_bar, wrapped


def run(arguments: Namespace) -> int:
    with progress_bar("minimax") as progress:
        (losses,) = tables.read(arguments.losses, "losses")
        # Only now, so that a bad file is refused before Numba loads.
        from hintsight.hints.values.minimax import minimax
        from hintsight.user import sets

        result = minimax(sets.action_set(arguments.set, losses.shape[1]), losses, arguments.horizon, progress)
    if arguments.json:
        certificate = vars(result.certificate) | {"statement": str(result.certificate)}
        print_json(
            {"trivial": result.trivial, "horizon": arguments.horizon}
            | vars(result)
            | {"certificate": certificate}
        )
        return 0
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
    return 0
