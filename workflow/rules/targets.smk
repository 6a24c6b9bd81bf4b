# Each study's name and each claim's id is a target. These rules do no work of their own.

for target, study in [*zip(STUDIES, STUDIES), *SETTINGS.claims.items()]:
    refuse_taken_name(workflow, target)

    rule:
        name:
            target
        input:
            lambda w, study=study: study_files(study),
        message:
            f"Built: see `hintsight audit{LAYOUT.audit_option}`."

    workflow.get_rule(target).docstring = (
        f"The study {study}: its verdicts, tables and figures."
        if target == study
        else f"Judges this claim, by building the study {study}."
    )
