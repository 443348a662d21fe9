"""The `rejected` key: how the API server must refuse."""

from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from kubectl_sched.text import shorten, suggest
from kubectl_sched.validation import FileModel, KeyedError, as_list

_CAUSE_TYPES = tuple(
    f"FieldValue{each}"
    for each in (
        *("Invalid", "Required", "Forbidden", "NotSupported", "NotFound", "Duplicate"),
        *("TooLong", "TooShort", "TooMany", "TypeInvalid"),
    )
)
_REASONS = (*_CAUSE_TYPES, "Invalid", "Forbidden", "BadRequest", "AlreadyExists", "Conflict", "TooManyRequests")


def _known_reasons(reasons: list[str]) -> list[str]:
    for reason in reasons:
        if reason not in _REASONS:
            hint = suggest(reason, _REASONS) or f"; use one of {', '.join(_REASONS)}"
            raise ValueError(f"unknown reason '{shorten(reason, 60)}'{hint}")
    return reasons


_OneOrMore = BeforeValidator(as_list, json_schema_input_type=str | list[str])


class Refusal(FileModel):
    field: Annotated[list[Annotated[str, Field(min_length=1)]], _OneOrMore] = Field(default=[])
    """The field that the API server blames, or the end of its path; what is in brackets is ignored. Any of a list."""
    reason: Annotated[list[str], _OneOrMore, AfterValidator(_known_reasons)] = Field(default=[])
    """That field's reason, such as FieldValueInvalid, or the whole refusal's, such as Forbidden. Any of a list."""
    message: Annotated[list[str], _OneOrMore] = Field(default=[])
    """Words that the message must hold. All of a list."""

    @model_validator(mode="after")
    def _asserts_something(self) -> Self:
        if not (self.field or self.reason or self.message):
            raise KeyedError("field", "'rejected' states nothing; add field, reason or message, or write true")
        return self


def _as_refusal(value: Any) -> Any:
    if value is False or value == []:
        return None
    if value is True or isinstance(value, str | list):
        return {"message": "" if value is True else value}
    if not isinstance(value, dict):
        raise ValueError("'rejected' takes true, the words of the message, or the keys field, reason and message")
    return value


Rejected = Annotated[
    Refusal | None, BeforeValidator(_as_refusal, json_schema_input_type=bool | str | list[str] | Refusal)
]
