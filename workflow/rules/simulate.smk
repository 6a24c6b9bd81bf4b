def simulation(wildcards):
    return PLAN.simulations[wildcards.job]


rule simulate:
    output:
        f"{PLAN.layout.results}/raw/{{job}}.npz",
        f"{PLAN.layout.results}/steps/simulate/{{job}}.seal",
    log:
        f"{PLAN.layout.results}/logs/simulate/{{job}}.log",
    # The longest jobs go first, so that no core idles at the end.
    priority: lambda wildcards: simulation(wildcards)[1].seconds
    resources:
        mem_mb=1000,
        runtime=lambda wildcards: 5 + round(simulation(wildcards)[1].seconds / 15),
    params:
        order=lambda wildcards: simulation(wildcards)[0].order,
    message:
        "simulate {wildcards.job}"
    shell:
        COMMAND
