"""The step that turns a study's results into entries of the ledger."""

from dataclasses import asdict

from hintsight.audit.claims import Claim, Table
from hintsight.pipeline import catalogue, files
from hintsight.pipeline.store import load_results
from hintsight.study import Record, StudyResults


def run(study: str, settings: Record, data: list[str], findings: str) -> None:
    results = load_results(study, settings, data)
    with catalogue.same_directory():
        claims = catalogue.instances(study, "claims", Claim)
        if results.settings.claim_ids():
            claims += catalogue.load(study, "claims").configured_claims(results.settings)
        entries = [entry(claim, results) | {"study": study} for claim in claims]
        tables = [
            {"name": table.name, "caption": table.caption, "rows": table.rows(results)}
            for table in catalogue.instances(study, "claims", Table)
        ]
        made = list(zip(results.settings.jobs(), data, strict=True))
    for judged in entries:
        judged["data"] = [path for job, path in made if job.experiment in judged["experiments"]]
    files.write_json(findings, {"study": study, "settings": settings, "claims": entries, "tables": tables})


def entry(claim: Claim, results: StudyResults) -> Record:
    results.used.clear()
    finding = claim.judge(results)
    witnessed = finding.witness.numbers if finding.witness else {}
    evidence = finding.evidence | {f"witness_{name}": value for name, value in witnessed.items()}
    if finding.worst_ratio is not None:
        evidence["worst_ratio"] = finding.worst_ratio
    rates = [
        {"series": rate.series, **asdict(rate.fit), "theory": rate.theory, "tolerance": rate.tolerance}
        | {"agrees": rate.check.outcome if rate.tolerance >= 0 else "", "decisive": rate.decisive}
        for rate in finding.rates
    ]
    description = {name: value for name, value in vars(claim).items() if name != "judge"}
    verdict = {
        "verdict": finding.verdict,
        "why_inconclusive": finding.why_inconclusive,
        "attained": finding.attained,
        "basis": claim.basis(finding),
    }
    computed = {"evidence": evidence, "rates": rates, "experiments": sorted(results.used)}
    return description | {"source": f"{claim.work}, {claim.location}"} | verdict | asdict(finding) | computed
