"""Checks what did not come as a request's body: a tool's arguments, a translated request, a row of a file."""

from typing import TypeVar

from pydantic import BaseModel, ValidationError

from memory.errors import InvalidError

Model = TypeVar("Model", bound=BaseModel)


def validated(model: type[Model], fields: object) -> Model:
    """The error names the first field at fault and the cause, never the value."""
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        fault = error.errors()[0]
        field = ".".join(map(str, fault["loc"]))[:200].encode(errors="replace").decode()
        cause = fault["msg"].removeprefix("Value error, ")
        raise InvalidError(f"{field}: {cause}." if field else f"It {cause}.") from None
