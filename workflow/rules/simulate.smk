rule simulate:
    output:
        f"{PLAN.layout.results}/raw/{{job}}.npz",
        f"{PLAN.layout.results}/steps/simulate/{{job}}.seal",
    log:
        f"{PLAN.layout.results}/logs/simulate/{{job}}.log",
    # The longest jobs go first, so that no core idles at the end.
    priority: lambda wildcards: PLAN.simulations[wildcards.job].seconds
    resources:
        mem_mb=1000,
        runtime=lambda wildcards: 5 + round(PLAN.simulations[wildcards.job].seconds / 15),
    message:
        "simulate {wildcards.job}"
    run:
        perform(PLAN.by_name[f"simulate/{wildcards.job}"])
