for step in PLAN.reports:

    rule:
        name:
            step.name
        input:
            PLAN.needs(step),
        output:
            step.products,
        log:
            step.log,
        localrule: True
        params:
            order=step.order,
        message:
            "{rule}"
        shell:
            COMMAND
