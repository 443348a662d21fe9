"""A disruption budget's arithmetic, in words."""

from fractions import Fraction

from kubectl_sched.rules.objects import Json, condition, mapping
from kubectl_sched.rules.quantities import scaled


def limit_of(budget: Json) -> tuple[str, int | str] | None:
    spec = mapping(budget, "spec")
    return next(((field, spec[field]) for field in ("minAvailable", "maxUnavailable") if field in spec), None)


def must_stay(budget: Json, replicas: int) -> int:
    """How many pods must stay healthy. A percentage rounds up, in either field."""
    if not (limit := limit_of(budget)):
        return replicas
    count = scaled(limit[1], replicas, round_up=True)
    return count if limit[0] == "minAvailable" else max(0, replicas - count)


def arithmetic_of(budget: Json, replicas: int) -> str:
    if not (limit := limit_of(budget)):
        return "neither minAvailable nor maxUnavailable is set"
    field, value = limit
    text = f"{field} {value} of {replicas}"
    if isinstance(value, str) and value.endswith("%"):
        exact = Fraction(int(value[:-1]) * replicas, 100)
        text += f" is {float(exact):g}"
        text += f", rounded up to {scaled(value, replicas, round_up=True)}" if exact.denominator > 1 else ""
    return f"{text}, so {must_stay(budget, replicas)} must stay healthy"


def is_unworkable(budget: Json) -> bool:
    return condition(budget, "DisruptionAllowed").get("reason") == "SyncFailed"
