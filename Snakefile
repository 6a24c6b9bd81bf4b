# Simulate, judge, draw, then report. docs/architecture.md describes each stage.

from hintsight.pipeline.start import start
from hintsight.pipeline.workers import perform

# The settings are those of config/config.yaml, with --config on top.
PLAN = start(config, in_charge=workflow.is_main_process, log=logger.warning)


rule all:
    input:
        [step.products for step in PLAN.steps],
    message:
        f"Built: open {PLAN.layout.site}/index.html, or run `hintsight audit{PLAN.layout.audit_option}`."


include: "workflow/rules/simulate.smk"
include: "workflow/rules/studies.smk"
include: "workflow/rules/report.smk"
