"""What we say to a user, as a code with parameters. The catalogue in `scraper` puts it into words."""

from pydantic import BaseModel, ConfigDict, model_validator

VERBATIM = "verbatim"  # the code of a text that is already in words


class Message(BaseModel):
    """A parameter may be another message, as when a gap names its cause."""

    model_config = ConfigDict(frozen=True)

    code: str
    params: dict[str, "int | float | str | Message"] = {}

    @model_validator(mode="before")
    @classmethod
    def _from_words(cls, stored: object) -> object:
        """Databases and snapshots of the first format hold English sentences."""
        return {"code": VERBATIM, "params": {"text": stored}} if isinstance(stored, str) else stored

    def __hash__(self) -> int:
        return hash((self.code, frozenset(self.params.items())))


def message(code: str, /, **params: int | float | str | Message) -> Message:
    return Message(code=code, params=params)
