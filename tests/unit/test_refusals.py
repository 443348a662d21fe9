from hypothesis import given
from hypothesis import strategies as st

from kubectl_sched.diagnosis.new_wording import may_have_new_wording, without_messages
from kubectl_sched.engine.judging.refusals import has_stated_cause
from kubectl_sched.kube.client import ApiError
from kubectl_sched.scenario.format.refusal import Refusal

NAMES = st.text("abcXYZ", min_size=1, max_size=4)
SUBSCRIPTS = st.sampled_from(["", "[0]", "[12]", "[nvidia.com/gpu]"])


def invalid(*causes):
    details = {"causes": [{"reason": reason, "field": field} for reason, field in causes]}
    return ApiError(422, {"reason": "Invalid", "details": details})


@given(st.lists(st.tuples(NAMES, SUBSCRIPTS), min_size=1, max_size=5), st.data())
def test_a_field_matches_by_whole_names_at_the_end_of_its_path(parts, data):
    refusal = invalid(("FieldValueInvalid", ".".join(map("".join, parts))))
    names = [name for name, _ in parts]
    end = ".".join(names[data.draw(st.integers(0, len(names) - 1)) :])

    assert has_stated_cause(refusal, Refusal(field=end))
    assert not has_stated_cause(refusal, Refusal(field=f"{end}.more"))
    assert not has_stated_cause(invalid(("FieldValueInvalid", f"spec.q{end}")), Refusal(field=end))


def test_the_field_and_the_reason_are_of_one_cause():
    refusal = invalid(("FieldValueRequired", "spec.a"), ("FieldValueInvalid", "spec.b"))

    assert has_stated_cause(refusal, Refusal(field="b", reason="FieldValueInvalid"))
    assert not has_stated_cause(refusal, Refusal(field="a", reason="FieldValueInvalid"))


def test_a_refusal_with_no_causes_has_a_reason_and_no_field():
    refusal = ApiError(403, {"reason": "Forbidden"})

    assert has_stated_cause(refusal, Refusal(reason="Forbidden"))
    assert not has_stated_cause(refusal, Refusal(reason="Invalid"))
    assert not has_stated_cause(refusal, Refusal(field="spec"))


def test_only_a_later_minor_version_may_have_new_wording():
    versions = ("", "v1.30.0", "v1.37.9-eks-1a2b3c", "v1.99.0-eks-1a2b3c", "v2.0.0")
    assert list(map(may_have_new_wording, versions)) == [False, False, False, True, True]


def test_what_a_container_printed_and_what_must_be_absent_are_not_wording():
    own = {"state": {"terminated": {"message": "1 devices"}}, "conditions": {"$none": {"message": "late"}}}
    assert without_messages(own | {"message": "evicted", "all": [{"message": "a", "type": "B"}]}) == own | {
        "all": [{"type": "B"}]
    }
