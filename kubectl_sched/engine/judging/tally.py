"""Compares what an expect step says about pods with what there is."""

from collections import Counter
from collections.abc import Iterator

from kubectl_sched.engine.judging.pod_selection import Selection
from kubectl_sched.rules.objects import Json, holds, labels_of, name_of, uid_of
from kubectl_sched.rules.pods import is_active, node_of, state_of
from kubectl_sched.rules.subset import mismatches
from kubectl_sched.scenario.format.expectation import HISTORY_COUNTS, STATE_COUNTS, Expect, Spread
from kubectl_sched.text import counted, some


def is_pending(pod: Json) -> bool:
    return state_of(pod) in ("unschedulable", "gated")


def expected_of(expect: Expect) -> str:
    parts = []
    for key in (*STATE_COUNTS, *HISTORY_COUNTS):
        if expect.states(key):
            value = getattr(expect, key)
            parts.append(f"{'all' if value is True else value} {key}")
            if key == "pending" and value:
                parts[-1] += f" because of {' and '.join(expect.because)}"
    if expect.left_in_order:
        parts.append(f"leaving in the order {', '.join(expect.left_in_order)}")
    if expect.nodes:
        parts.append(f"only on {', '.join(expect.nodes)}")
    parts += [f"{count} on {name}" for name, count in expect.placed.items()]
    for spread in expect.spread:
        rules = spread.model_dump(by_alias=True, exclude_none=True, exclude={"by"})
        parts.append(f"by {spread.by} " + ", ".join(f"{rule} {value}" for rule, value in rules.items()))
    if expect.node_match:
        parts.append("on nodes with the fields under 'nodeMatch'")
    if expect.match:
        parts.append("the fields under 'match'")
    parts += [f"an event '{event.text or event.message or event.reason}'" for event in expect.event]
    return f"{expect.pods or expect.object}: {', '.join(parts)}"


class Tally:
    def __init__(self, expect: Expect, selection: Selection) -> None:
        self._expect, self._context = expect, selection.context
        self.history = selection.history()
        self.pods = sorted((entry.pod for entry in self.history if not entry.gone), key=name_of)
        active = list(filter(is_active, self.pods))
        self.placed = list(filter(node_of, active))
        self.pending = list(filter(is_pending, active))
        baseline = self._context.last_placed.get((selection.text, selection.namespace), set())
        states = Counter(map(state_of, self.pods))
        self._counts: dict[str, int] = {
            state: states[state] for state in ("running", "nominated", "succeeded", "failed", "terminating")
        }
        self._counts |= {
            "scheduled": len(self.placed),
            "ready": sum(holds(pod, "Ready") for pod in active),
            "pending": len(self.pending),
            "total": len(active),
            "evicted": sum(entry.was_evicted for entry in self.history),
            "preempted": sum(entry.was_preempted for entry in self.history),
            "unchanged": len(baseline.intersection(map(uid_of, self.placed))),
        }
        # 'true' means every pod that was placed before, or failing that every pod there has been.
        everyone = max(1, len(baseline) or len(self.history))
        self._all = {"evicted": everyone, "preempted": everyone, "unchanged": max(1, len(baseline))}

    def summary(self) -> str:
        shown = [key for key in self._counts if self._expect.states(key) or key in ("running", "pending")]
        return ", ".join(
            f"{self._counts[key]} {key}" for key in sorted(shown, key=(*STATE_COUNTS, *HISTORY_COUNTS).index)
        )

    def differences(self) -> list[str]:
        """Empty if all is as expected. A wrong count adds no words, since the summary shows it."""
        wrong_count = any(
            self._expect.states(key)
            and count != (self._all[key] if getattr(self._expect, key) is True else getattr(self._expect, key))
            for key, count in self._counts.items()
        )
        return [*([""] if wrong_count else []), *self._departures(), *self._placement(), *self._fields()]

    def _departures(self) -> Iterator[str]:
        if self._expect.left_in_order:
            left = sorted((entry.left_at, name_of(entry.pod)) for entry in self.history if entry.left_at is not None)
            if (names := [name for _, name in left]) != self._expect.left_in_order:
                yield f"leaving in the order {some(names, 12)}" if names else "no pod has left"

    def _placement(self) -> Iterator[str]:
        expect, context = self._expect, self._context
        holders = Counter(map(node_of, self.placed))
        if outside := sorted(holders.keys() - context.hosts.names_ever()):
            yield f"pods on {some(outside)}, outside the scenario's nodes"
        about_nodes = expect.nodes or expect.spread or expect.node_match
        if about_nodes and not self.placed and expect.scheduled != 0 and expect.running != 0:
            yield "no pod is placed"
        if expect.nodes and (stray := sorted(holders.keys() - context.node_names(expect.nodes))):
            yield ", ".join(f"{holders[name]} on {name}" for name in stray)
        for name, wanted in expect.placed.items():
            if (count := sum(holders[node] for node in context.node_names([name]))) != wanted:
                yield f"{count} on {name}"
        for spread in expect.spread:
            yield from self._spread(spread, holders)
        if expect.node_match:
            yield from self._node_fields(holders)

    def _node_fields(self, holders: Counter[str]) -> Iterator[str]:
        context = self._context
        pattern, nodes = context.as_written(context.fill_in(self._expect.node_match)), context.hosts.present()
        for name in sorted(holders):
            node = next((each for each in nodes if name_of(each) == name), None)
            if found := mismatches(pattern, context.as_written(node)) if node else ["the node is gone"]:
                yield f"node {name}: {'; '.join(found)}"
                return

    def _spread(self, spread: Spread, holders: Counter[str]) -> Iterator[str]:
        key = self._context.hosts.label_key(spread.by)
        domains: Counter[str] = Counter()
        for node in self._context.hosts.present():
            if key in labels_of(node):
                domains[labels_of(node)[key]] += holders[name_of(node)]
        counts = sorted(domains.values())
        if unlabelled := len(self.placed) - sum(counts):
            yield f"{counted(unlabelled, 'pod')} on nodes without {spread.by}"
        elif counts and (
            (spread.counts is not None and counts != sorted(spread.counts))
            or (spread.max_skew is not None and counts[-1] - counts[0] > spread.max_skew)
            or (spread.domains is not None and sum(map(bool, counts)) != spread.domains)
        ):
            yield f"by {spread.by} " + some((f"{domain}={count}" for domain, count in sorted(domains.items())), 12)

    def _fields(self) -> Iterator[str]:
        if not self._expect.match:
            return
        pattern = self._context.as_written(self._context.fill_in(self._expect.match))
        # Once every pod is gone, their last known states are all there is to match.
        subjects = self.pods or [entry.pod for entry in self.history]
        if not subjects:
            yield "no pod to match"
        for pod in subjects:
            if found := mismatches(pattern, self._context.as_written(pod)):
                yield f"pod {name_of(pod)}: {'; '.join(found)}"
                return
