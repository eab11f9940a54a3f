"""The base of every typed value that crosses a boundary."""

from typing import Any, Self, get_args

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from konkyo.base.errors import BadInput, NewerFormat

MAX_PROBLEMS = 20


def added(default: Any, **options: Any) -> Any:
    """A field that released builds did not have.

    It is not written while it has its default, so their content addresses and observation keys stay the same.
    """
    return Field(default, exclude_if=lambda value: value == default, **options)


def _in_words(message: str) -> str:
    return "it is blank" if message == r"String should match pattern '\S'" else message.removeprefix("Value error, ")


class Model(BaseModel):
    # Schemas are built on first use, so a command or Lambda pays only for the models it touches.
    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        defer_build=True,
        ser_json_bytes="base64",
        val_json_bytes="base64",
        hide_input_in_errors=True,
    )

    @field_validator("format", mode="before", check_fields=False)
    @classmethod
    def _refuse_newer(cls, found: Any) -> Any:
        """What is stored declares `format: Literal[1]`. A later one is named as such, not as invalid input."""
        known = get_args(cls.model_fields["format"].annotation)
        if type(found) is int and known and isinstance(known[-1], int) and found > known[-1]:
            raise NewerFormat(f"The stored {cls.__name__.lstrip('_')}", found)
        return found

    @classmethod
    def checked(cls, value: Any, source: str = "") -> Self:
        """Validate what a user gave. The error names each field at fault, after `source` if there is one."""
        try:
            return cls.model_validate(value)
        except ValidationError as error:
            problems = (
                (source, ".".join(map(str, problem["loc"])), _in_words(problem["msg"]))
                for problem in error.errors()[:MAX_PROBLEMS]
            )
            raise BadInput("\n".join(": ".join(filter(None, words)) for words in problems)) from None
