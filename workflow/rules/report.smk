for step in PLAN.reports:

    rule:
        name:
            step.name
        input:
            step.inputs,
            step.order,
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
