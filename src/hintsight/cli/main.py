"""The `hintsight` command: its arguments, and errors as one line. Each subcommand is `run` in its own module."""

import argparse
import atexit
import gc
import io
import os
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from hintsight.errors import InputError

SET = (
    "a ball (l1, l2, l2.5, ..., linf), simplex, ellipsoid:2,1 with its semi-axes, ellipsoid:FILE with its "
    "matrix, or a table of a polytope's vertices with columns x1...xd"
)
LIMITS = "Tables may have 2 million rows and 150 MB, and each array of an .npz file 50 million numbers."
Switch = argparse.BooleanOptionalAction
CHECK_STATUS = "The exit status is 0 if supported, 1 if refuted, 2 for bad input and 3 if inconclusive."


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see {self.prog} --help")


class Version(argparse.Action):
    """Looks the version up only when asked, since that would double the start-up."""

    def __call__(self, parser: argparse.ArgumentParser, *_: object) -> NoReturn:
        from importlib.metadata import version

        print("hintsight", version("hintsight"))
        parser.exit()


def count(text: str) -> int:
    """A whole number, which may be written 1e4."""
    if not float(text).is_integer():
        raise ValueError(text)
    return int(float(text))


def several(read: Callable[[str], float]) -> Callable[[str], float | list[float]]:
    """Reads one number, or a list of them with commas."""

    def numbers(text: str) -> float | list[float]:
        values = [read(part) for part in text.strip("[]").split(",")]
        return values if len(values) > 1 else values[0]

    return numbers


def parser() -> Parser:
    top = Parser(
        prog="hintsight",
        description="Audit two papers on online learning, play their games, or check your own theorem.",
    )
    top.add_argument("--version", action=Version, nargs=0, help="show the version and exit")
    choices = top.add_subparsers(required=True)

    def command(name: str, summary: str, epilog: str | None = None) -> Parser:
        added = choices.add_parser(
            name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.", epilog=epilog
        )
        added.set_defaults(command=name)
        return added

    audit = command("audit", "show the ledger, or one claim with its evidence")
    audit.add_argument("id", nargs="?", metavar="ID", help="a claim, such as thm-4.2")
    audit.add_argument("--preset", choices=["default", "quick", "long"], help="whose results to read")
    audit.add_argument(
        "--full", action="store_true", help="add a claim's rates, certificates, numbers, code and parameters"
    )
    audit.add_argument(
        "--replay",
        action="store_true",
        help="run the stored worst case and the certificates again, and compare",
    )
    audit.add_argument("--witness", type=Path, metavar="CSV", help="save the worst case's rounds for replay")
    audit.add_argument("--json", action="store_true", help="print JSON")

    check = command("check", "try to break your own regret bound", CHECK_STATUS)
    check.add_argument(
        "theorem",
        metavar="FILE",
        help="a Python file with a learner's class and a function bound(game). Parameters follow as in "
        "mine.py:trust=0.5, and trust=0.1,0.5 checks both",
    )
    check.add_argument(
        "--dimension",
        type=several(count),
        metavar="D",
        help="of a ball or a simplex, or a list such as 2,8 (default: 2)",
    )
    check.add_argument(
        "--alpha",
        type=several(float),
        metavar="A",
        help="the hints' margin, or a list such as 0.1,0.5 (default: 0.5)",
    )
    check.add_argument("--horizon", type=count, metavar="T", help="the rounds (default: 1000)")
    check.add_argument(
        "--up-to-constant", action=Switch, help="the bound is an O(.): find the least constant"
    )
    check.add_argument(
        "--hints", type=count, metavar="K", help="allow at most K distinct hints (default: any)"
    )
    check.add_argument("--wrong-hints", action=Switch, help="let hints miss the margin")
    check.add_argument(
        "--learner",
        action="append",
        metavar="NAME",
        help="check the file's bound on one of 'hintsight learners'. Repeat the option for several",
    )
    check.add_argument("--witness", type=Path, metavar="CSV", help="save the worst rounds for replay")
    check.add_argument(
        "--budget", type=count, metavar="N", help="the work, in rounds played (default: 7e5 if T = 1000)"
    )
    check.add_argument("--seed", type=count, metavar="S", help="of the search (default: 0)")
    check.add_argument("--cores", type=count, metavar="N", help="changes only the time taken (default: all)")

    replay = command("replay", "run learners on your losses and hints", LIMITS)
    replay.add_argument(
        "rounds",
        metavar="ROUNDS",
        help="a table with columns c1...cd and any hints v1...vd, or an .npz with losses and hints",
    )
    replay.add_argument(
        "--learner",
        required=True,
        action="append",
        metavar="NAME",
        help="hint (Algorithm 1), hint-set (Algorithm 2), ftl, ogd, naive, another of 'hintsight learners', or a "
        "Python file with one class that has __init__(self, action_set), act(self, hint) or act(self), and "
        "update(self, loss). Parameters follow as in mine.py:trust=0.5, and trust=0.1,0.5 tries both. "
        "Repeat the option to compare",
    )
    replay.add_argument(
        "--alpha", type=float, metavar="A", help="the margin (default: the file's smallest positive one)"
    )
    replay.add_argument(
        "--loss-bound", type=float, metavar="G", help="a bound on the losses' norms (default: the largest)"
    )
    replay.add_argument("--theorem", metavar="FILE", help="hold the learners to this file's bound")
    replay.add_argument("--runs", type=count, metavar="N", help="take the mean of N runs of a random learner")
    replay.add_argument("--seed", type=count, metavar="S", help="of those runs (default: 0)")
    replay.add_argument("--curve", type=Path, metavar="FILE", help="save regret and bound by round, as CSV")
    replay.add_argument("--plot", type=Path, metavar="FILE", help="save a plot, as .png, .pdf or .svg")

    minimax = command("minimax", "decide the dichotomy and compute the exact value for your losses", LIMITS)
    minimax.add_argument(
        "losses", metavar="LOSSES", help="a table with columns c1...cd, or an .npz with losses"
    )
    minimax.add_argument("--set", required=True, help=SET)
    minimax.add_argument("--horizon", required=True, type=count, metavar="T", help="the number of rounds")

    for stating in (check, replay):  # each overrides a theorem file's ASSUME
        stating.add_argument("--set", help=f"{SET}; or free, for any point")
        stating.add_argument(
            "--losses", help="where they lie: a ball (l1, l2, ..., linf), or unit for [0, 1]^d"
        )
        stating.add_argument("--bandit", action=Switch, help="the learner sees only its own arm's loss")
    for reporting in (check, replay, minimax):
        reporting.add_argument("--json", action="store_true", help="print JSON")
    command("learners", "list the built-in learners")
    init = command("init", "write the whole replication's workflow into an empty folder")
    init.add_argument("folder", type=Path, metavar="DIR", help="a new or empty folder")
    return top


def main(argv: Sequence[str] | None = None) -> int:
    """Returns 0, or 2 for bad input.

    1 is for a refuted bound, or results that are missing, damaged or not reproduced, and 3 for an inconclusive check.
    """
    if argv is None:  # our own process. Imports make many objects that stay, which are slow to collect
        gc.set_threshold(50_000)
        atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # not every terminal has Greek
    try:
        arguments = parser().parse_args(argv)
        status = import_module(f"hintsight.cli.{arguments.command}").run(arguments)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader has seen enough, as head does. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except Exception as error:  # Python's own status, 1, would pass for a refutation
        message = str(error) if isinstance(error, InputError | OSError) else repr(error)
        print("hintsight:", *message.split(), file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return status
