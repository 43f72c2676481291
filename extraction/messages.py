"""What we say to a user, as a code with parameters. `scraper.catalogue` puts it into words."""

from collections.abc import Callable
from enum import Enum
from pathlib import PurePath

from pydantic import (
    BaseModel,
    ConfigDict,
    SerializationInfo,
    SerializerFunctionWrapHandler,
    model_serializer,
    model_validator,
)

VERBATIM = "verbatim"  # the code of a text that is already in words


class Message(BaseModel):
    """A parameter may be another message, as when a gap names its cause, or a tuple of them."""

    model_config = ConfigDict(frozen=True)

    code: str
    params: dict[str, "int | float | str | Message | tuple[Message, ...]"] = {}

    @model_validator(mode="before")
    @classmethod
    def _from_words(cls, stored: object) -> object:
        """Databases and snapshots of the first format hold English sentences."""
        return {"code": VERBATIM, "params": {"text": stored}} if isinstance(stored, str) else stored

    @model_serializer(mode="wrap")
    def _dumped(self, as_code: SerializerFunctionWrapHandler, info: SerializationInfo) -> object:
        """Return the message for a dump.

        With a `Wording` as context, that is a sentence. A stored sentence stays as it is.
        """
        if callable(info.context):
            return info.context(self)
        return self.params["text"] if self.code == VERBATIM else as_code(self)

    @property
    def codes(self) -> set[str]:
        """Its own code, and those of the messages within it."""
        parts = (part for value in self.params.values() for part in (value if isinstance(value, tuple) else (value,)))
        return {self.code}.union(*(part.codes for part in parts if isinstance(part, Message)))

    def __hash__(self) -> int:
        return hash((self.code, frozenset(self.params.items())))

    def __str__(self) -> str:
        """Return the code and its parameters, for a log. Users are shown the catalogue's words."""
        params = ", ".join(f"{name}={value}" for name, value in self.params.items())
        return str(self.params["text"]) if self.code == VERBATIM else f"{self.code}({params})"


Wording = Callable[[Message], str]
Parameter = int | float | str | PurePath | Message | tuple[Message, ...]


def message(code: str, /, **params: Parameter) -> Message:
    """Return the message with this code.

    Write the code as a literal, so that a test can check it against the catalogue.
    """
    return Message(code=code, params={k: legible(v) if isinstance(v, str | PurePath) else v for k, v in params.items()})


def legible(text: str | PurePath) -> str:
    r"""Return valid Unicode for a text that may hold a file's name, whose bytes need not be in the system's encoding.

    >>> print(legible("\udcb5\udcbc.csv"), legible("\udce5\udcaf\udcbc.csv"))
    \xb5\xbc.csv 导.csv
    """
    try:
        return str(text).encode(errors="surrogateescape").decode(errors="backslashreplace")
    except UnicodeEncodeError:
        return str(text).encode(errors="replace").decode()


def verbatim(text: str) -> Message:
    """Return a message for text that must not be translated, such as a name or a provider's error."""
    return Message(code=VERBATIM, params={"text": text})


def term(member: Enum, aspect: str = "") -> Message:
    """Return the message that names an enum's member, or gives another `aspect` of it, such as a gap's remedy."""
    return Message(code=f"{type(member).__name__}{aspect and f'_{aspect}'}.{member.value}")


def keyword(member: Enum) -> Message:
    """Return the message for a member that commands and JSON know by its value: its words in English, else its term."""
    return message("keyword", value=member.value.replace("_", " ").lower(), term=term(member))
