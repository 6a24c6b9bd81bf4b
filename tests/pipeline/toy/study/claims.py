from hintsight.audit.checks import growth
from hintsight.audit.claims import HINT_PAPER, Finding, claim, table


@claim("root", work=HINT_PAPER, location="Toy", title="A root", statement=r"$R = \sqrt{T}$.", headline=True)
def root(results):
    curves = {run.power: run.curve for run in results.curve}
    root, line = (growth(curves[power], "toy", 0.5, 0.01, True) for power in (0.5, 1))
    return Finding([root.check], [line.check], rates=[root], evidence={"exponent": root.fit.estimate})


@table("names", caption="Text that must stay text.")
def names(results):
    return [{"Name": name} for name in ("a_b&c%", r"<b>\input{x}$#~^", "=1+1", "[naïve]", "日本")]
