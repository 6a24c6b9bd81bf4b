"""`hintsight learners`: lists the built-in learners."""

from argparse import Namespace

from hintsight.hints.registry import BUILT_IN
from hintsight.user.parameters import label
from hintsight.user.terminal import aligned


def run(arguments: Namespace) -> int:
    print(aligned((name, entry.description) for name, entry in BUILT_IN.items()))
    print("\nThese take parameters, shown with their defaults:")
    print(*(label(name, entry.parameters) for name, entry in BUILT_IN.items() if entry.parameters), sep="\n")
    return 0
