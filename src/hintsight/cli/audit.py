"""`hintsight audit`: shows the ledger or one claim, replays it, or saves its witness."""

import sys
from argparse import Namespace
from typing import Any

from hintsight.cli import audit_replay, outputs
from hintsight.cli.ledger import Audit, table
from hintsight.errors import InputError
from hintsight.pipeline import stored


def run(arguments: Namespace) -> int:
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
        outputs.print_json(content | {"problems": problems})
    elif shown:
        print(shown, flush=True)
    # Last, where a long page leaves the eye.
    sys.stderr.writelines(f"hintsight: {problem}\n" for problem in problems)
    return 0 if sound else 1
