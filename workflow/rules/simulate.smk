def seconds(wildcards):
    return PLAN.simulations[wildcards.job].seconds


rule simulate:
    output:
        f"{PLAN.layout.results}/raw/{{job}}.npz",
        f"{PLAN.layout.results}/steps/simulate/{{job}}.seal",
    log:
        f"{PLAN.layout.results}/logs/simulate/{{job}}.log",
    # The longest jobs go first, so that no core idles at the end.
    priority: seconds
    resources:
        mem_mb=1000,
        runtime=lambda wildcards: 5 + round(seconds(wildcards) / 15),
    message:
        "simulate {wildcards.job}"
    run:
        perform(PLAN.by_name[f"simulate/{wildcards.job}"])
