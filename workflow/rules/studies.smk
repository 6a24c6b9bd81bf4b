def for_report(path, study):
    """Previews go into `snakemake --report`, with their captions."""
    if path.suffix not in (".png", ".gif"):
        return path
    caption = path.with_suffix(".rst").resolve()
    return report(
        path, caption=str(caption), category=study.name, labels={"figure": path.stem}
    )


for study in PLAN.studies:
    for step in study.analysis:

        rule:
            name:
                step.name.replace("/", "_")
            input:
                PLAN.needs(step),
            output:
                [for_report(path, study) for path in step.products],
            log:
                step.log,
            resources:
                mem_mb=1000,
                runtime=10,
            params:
                step=step.name,
            message:
                "{rule}"
            run:
                perform(PLAN.by_name[params.step])

    # A target for the study, and one for each of its claims.
    for target in [study.name, *study.claims]:

        rule:
            name:
                target
            input:
                [step.products for step in study.steps],
            message:
                f"Built: see `hintsight audit{PLAN.layout.audit_option}`."
