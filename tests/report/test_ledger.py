import csv
import json
import re

import pytest

from hintsight.errors import InputError
from hintsight.report import cards, ledger
from hintsight.report.works import PAPERS
from hintsight.steps import ledger as ledger_step


@pytest.fixture
def claims(made):
    return {claim["id"]: claim for claim in json.loads((made / "results/audit.json").read_bytes())["claims"]}


@pytest.fixture
def results(made):
    macros = (made / "results/tables/macros.tex").read_text()
    return dict(re.findall(r"detokenize\{(.*?)\}\\endcsname\{(?:\\ensuremath\{)?(.*?)\}+%\n", macros))


def test_the_papers_come_first_and_a_third_one_last(claims):
    assert list(claims) == ["thm-3.3", "rate-printed", "rate", "beyond", "textbook", "third_paper"]


def test_origins_are_counted_apart(results, claims):
    counted = [
        results[f"ledger/{origin} claims"] for origin in ("paper", "correction", "ours", "known", "added")
    ]
    assert (counted, results["ledger/paper refuted"]) == (["2", "1", "1", "1", "1"], "1")
    assert ledger.tally(list(claims.values())).startswith(
        "The papers' claims: 1 supported, 1 refuted (1 error in the papers). Our corr"
    )


def test_errors_are_counted_apart_from_assumptions_and_misprints(claims):
    kinds = ["error", "slip on the poster", "error", "unstated assumption"]
    faulty = [claims["rate-printed"] | {"erratum_kind": kind} for kind in kinds]
    unproved = claims["rate-printed"] | {"verdict": "inconclusive"}
    assert ledger.faults([*faulty, unproved, claims["third_paper"]]) == (
        "2 errors in the papers, 1 unstated assumption and 1 misprint in our copy of the poster"
    )


def test_no_fault_is_said_to_spare_the_main_results_unless_they_all_stand(claims):
    main = [claims["thm-3.3"] | {"id": id} for paper in PAPERS for id in paper.main_claims]
    assert ledger.main_results_stand(main)
    assert not ledger.main_results_stand(main[1:])
    assert not ledger.main_results_stand([main[0] | {"verdict": "inconclusive"}, *main[1:]])


@pytest.mark.parametrize(
    "file", ["tables/ledger.tex", "tables/ledger.csv", "site/index.html", "site/coverage.html"]
)
def test_a_fault_is_listed_with_its_paper_its_kind_and_its_reach(made, file):
    assert "Error in the Hedge paper. Only a constant changes." in (made / "results" / file).read_text(
        "utf-8"
    )


def test_a_card_says_what_changes_what_proves_it_and_why_there_is_no_verdict(claims, made, monkeypatch):
    monkeypatch.chdir(made)
    shown = {id: cards.markdown(cards.overview(claim, list(claims.values()))) for id, claim in claims.items()}
    assert (
        "**Correction.** Double the bound. The corrected statement is the entry rate."
        in shown["rate-printed"]
    )
    assert "rate-printed (refuted). Error in the Hedge paper. Only a constant" in shown["rate"]
    assert "Theorem B and Appendix B.2" in shown["beyond"] and "Someone's" in shown["beyond"]
    assert "inconclusive. It has no control" in shown["textbook"]
    assert "holds" not in cards.markdown(cards.certificates(claims["rate-printed"]))


def test_a_correction_must_exist(claims, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "toy.json").write_text(json.dumps({"claims": [claims["rate-printed"]]}))
    with pytest.raises(InputError, match="corrected_by rate, but there is no such claim"):
        ledger_step.run("default", ["toy.json"], {})


def test_the_write_up_gets_few_digits_but_never_a_false_one(results):
    shown = [results[f"rate/{name}"] for name in ("slope", "gap", "regret", "horizon", "slope/precise")]
    assert shown == ["0.720", "0.0012", "12{,}300", "65{,}536", "0.719634"]
    assert results["rate-printed/worst_ratio"] == "1.0004"


def test_each_numbered_statement_is_listed_with_its_entries_or_without(made):
    rows = csv.reader((made / "results/tables/coverage.csv").read_text("utf-8").splitlines())
    entries = {(work.split()[0], statement): entries for work, statement, entries in rows}
    assert entries["Online", "Theorem 3.3"] == "thm-3.3"  # and not the third paper's Theorem 3.3
    assert entries["The", "Theorem 2"] == "rate-printed (refuted: error), rate"
    assert entries["Online", "Conjecture 1"] == "beyond"
    assert entries["Online", "Lemma 4.1"] == "no entry"
