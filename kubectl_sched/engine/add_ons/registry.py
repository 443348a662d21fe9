"""Every add-on, by the name that a scenario requires it under."""

from kubectl_sched.engine.add_ons.add_on import AddOn
from kubectl_sched.engine.add_ons.autoscaler import AUTOSCALER, SETU
from kubectl_sched.engine.add_ons.descheduler import DESCHEDULER
from kubectl_sched.engine.add_ons.istio import ISTIO
from kubectl_sched.engine.add_ons.karpenter import KARPENTER
from kubectl_sched.engine.add_ons.kueue import KUEUE
from kubectl_sched.engine.add_ons.nrc import NODE_READINESS_CONTROLLER
from kubectl_sched.scenario.format.file import Scenario

ADD_ONS = {
    each.name: each for each in (KARPENTER, KUEUE, NODE_READINESS_CONTROLLER, DESCHEDULER, AUTOSCALER, SETU, ISTIO)
}


def add_ons_of(scenario: Scenario) -> list[AddOn]:
    return [ADD_ONS[name] for name in scenario.file.requires.add_ons]
