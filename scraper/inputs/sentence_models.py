"""Opening the sentence model that FACULTY_SENTENCE_MODEL names: a folder, or a model on Hugging Face."""

from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

from extraction.messages import message
from extraction.people.person import digest
from scraper.output.terminal import warn
from storage.errors import UserError
from storage.people.search_vectors import Vectors


@cache
def vectors_of(name: str | None) -> Vectors | None:
    if not name:
        return None
    try:
        from extraction.matching.sentence_model import FILES, SentenceModel

        folder = Path(name).expanduser()
        files = [folder / file if folder.is_dir() else _downloaded(name, file) for file in FILES]
        model = SentenceModel(files[0].parent)
        model.vectors([name])  # a model of another shape fails here
    except ImportError:
        raise UserError(message("meaning.no_extra")) from None
    except Exception as error:  # the hub's client, the tokenizer and the weights' reader have no error in common
        raise UserError(message("meaning.unusable", name=name, why=str(error).strip().partition("\n")[0])) from None
    weights = files[-1].resolve()
    cache_file = user_cache_path("faculty-scraper") / f"vectors-{digest(str(weights), str(weights.stat().st_mtime))}.db"
    return Vectors(model, cache_file, lambda n: warn(message("meaning.reading", n=n), "dim"))


def _downloaded(name: str, file: str) -> Path:
    """Return the model's file. Once it is in the hub's cache, the network is not used again."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    cached = try_to_load_from_cache(name, file)
    return Path(cached if isinstance(cached, str) else hf_hub_download(name, file))
