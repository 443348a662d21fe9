"""Checks a user's document against a pydantic model, and words what is wrong with it."""

import typing
from collections.abc import Sequence
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, WithJsonSchema
from pydantic.alias_generators import to_camel
from pydantic_core import ErrorDetails

from kubectl_sched.documents import Document
from kubectl_sched.errors import InputError
from kubectl_sched.text import parse_duration, shorten, suggest

_MOST_ERRORS = 10
_LONGEST_DURATION = 24 * 3600


class FileModel(BaseModel):
    model_config = ConfigDict(
        extra="forbid", alias_generator=to_camel, use_attribute_docstrings=True, strict=True, defer_build=True
    )


class KeyedError(ValueError):
    """Raised by a model's validator to blame one of its keys."""

    def __init__(self, key: str, cause: str) -> None:
        super().__init__(cause)
        self.key = key


def as_list(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


def as_text(value: Any) -> Any:
    if isinstance(value, float):
        raise ValueError(f"this value was read as the number {value}; write it in quotes to keep its exact spelling")
    return str(value).lower() if isinstance(value, bool | int) else value


def _as_seconds(value: Any) -> float:
    if not 0 < (seconds := parse_duration(str(value))) <= _LONGEST_DURATION:
        raise ValueError("a duration must be above zero and at most 24h")
    return seconds


Text = Annotated[str, BeforeValidator(as_text), WithJsonSchema({"type": ["string", "integer", "boolean"]})]
Texts = Annotated[list[Text], BeforeValidator(as_list, json_schema_input_type=Text | list[Text])]
Duration = Annotated[float, BeforeValidator(_as_seconds), WithJsonSchema({"type": ["string", "number"]})]

Model = TypeVar("Model", bound=BaseModel)


def validated(model: type[Model], document: Document) -> Model:
    try:
        return model.model_validate(document.data)
    except ValidationError as error:
        # A misspelt key also makes its correct spelling go missing, so it is named first.
        details = sorted(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
        raise InputError.of_all([_worded(model, document, each) for each in details[:_MOST_ERRORS]]) from None


def _worded(model: type[BaseModel], document: Document, detail: ErrorDetails) -> InputError:
    location = detail["loc"]
    key = next((shorten(part, 60) for part in reversed(location) if isinstance(part, str) and part != "[key]"), "")
    match detail["type"]:
        case "extra_forbidden":
            known = _keys_at(model, location[:-1])
            cause = f"unknown key '{key}'" + (suggest(key, known) or f"; use one of {', '.join(known)}")
        case "missing":
            cause = f"'{key}' is missing"
        case "value_error":
            raised = detail["ctx"]["error"]
            if isinstance(raised, KeyedError):
                location = (*location, raised.key)
            cause = str(raised)
        case "model_type" | "dict_type":
            cause = f"'{key}' must be written as keys and values, not {_shown(detail)}"
        case _:
            rule = detail["msg"].replace("Input should", "should").replace(" after validation", "")
            cause = f"'{key}': {rule[0].lower()}{rule[1:]} (found {_shown(detail)})"
    return document.error(location, cause)


def _shown(detail: ErrorDetails) -> str:
    return "nothing" if detail["input"] is None else shorten(repr(detail["input"]), 40)


def _keys_at(model: type[BaseModel], location: Sequence[str | int]) -> list[str]:
    for part in location:
        field = next((each for each in model.model_fields.values() if each.alias == part), None)
        model = (field and _model_in(field.annotation)) or model
    return [field.alias or name for name, field in model.model_fields.items()]


def _model_in(annotation: Any) -> type[BaseModel] | None:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_model_in, typing.get_args(annotation))), None)
