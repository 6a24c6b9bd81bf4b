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
            step=step.name,
        message:
            "{rule}"
        run:
            perform(PLAN.by_name[params.step])
