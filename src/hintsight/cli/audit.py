"""The `audit` command. Every command loads this module, so the slow imports wait until it runs."""

import json
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from hintsight.errors import InputError


def add_arguments(parser: ArgumentParser) -> None:
    parser.set_defaults(run=run)
    parser.add_argument("id", nargs="?", metavar="ID", help="a claim, such as thm-4.2")
    parser.add_argument("--preset", choices=["default", "quick", "long"], help="whose results to read")
    parser.add_argument(
        "--full", action="store_true", help="add a claim's rates, certificates, numbers, code and parameters"
    )
    parser.add_argument(
        "--replay",
        action="store_true",
        help="run the stored worst case and the certificates again, and compare",
    )
    parser.add_argument("--witness", type=Path, metavar="CSV", help="save the worst case's rounds for replay")
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(arguments: Namespace) -> int:
    from hintsight.cli import audit_replay, outputs
    from hintsight.cli.ledger import Audit, table
    from hintsight.pipeline import stored

    if arguments.witness and not arguments.id:
        raise InputError("--witness needs a claim, as in: hintsight audit thm-4.2 --witness worst.csv")
    if arguments.full and not arguments.id:
        raise InputError("--full needs a claim, as in: hintsight audit thm-4.2 --full")
    outputs.check_witness_path(arguments.witness)
    with stored.in_project():
        found = Audit(arguments.id, arguments.preset)
        problems = list(found.problems())
        sound = found.is_sound
        content: dict[str, Any] = {"claims": list(map(found.record, found.claims))}
        shown, rounds = "", None
        if found.claims and arguments.replay:
            rows = audit_replay.comparisons(found.claims, found.command)
            content, shown = {"replayed": rows}, table(rows, digits=12)
            if not all(row["agrees"] for row in rows):
                problems.append("The replay does not give the stored numbers.")
                sound = False
        elif found.claims:
            shown = found.card(arguments.full) if arguments.id else found.listing()
        if found.claims and arguments.witness:
            rounds = audit_replay.witness_rounds(found.claims[0])
    if rounds:
        outputs.save_witness(arguments.witness, rounds)
        shown += f"\n\nSaved the witness's rounds in {arguments.witness}, for hintsight replay."
    if arguments.json:
        print(json.dumps(content | {"problems": problems}, indent=1))
    elif shown:
        print(shown, flush=True)
    # Last, where a long page leaves the eye.
    sys.stderr.writelines(f"hintsight: {problem}\n" for problem in problems)
    return 0 if sound else 1
