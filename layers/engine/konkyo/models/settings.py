"""Which local models are used. Importing this costs nothing, so any stage can pin them."""

from pathlib import Path
from typing import Literal, Self

from pydantic import Field

from konkyo.base.model import Model
from konkyo.base.text import LANGUAGES, Language

Role = Literal["embedder", "reranker", "assessor"]
ROLES: tuple[Role, ...] = ("embedder", "reranker", "assessor")

MAX_TOKENS = 384
TUNINGS = Path(__file__).with_name("tunings")

# Raise this when conversion changes, so that no folder prepared the old way is read.
_FORMAT = 1


class Pinned(Model):
    """A repository on Hugging Face, at one commit."""

    repo: str = Field(pattern=r"^[\w.-]+/[\w.-]+$")
    revision: str = Field(pattern=r"^[0-9a-f]{40}$")


class Checkpoint(Pinned):
    query_prefix: str = ""
    passage_prefix: str = ""
    question_first: bool = False
    """For an assessor: a reranker or a reader takes the question and then the text, an entailment model the reverse."""
    tokenizer: Pinned | None = None
    """Where its tokenizer.json is, if it has none of its own."""
    tuning: str = Field("", pattern=r"^[\w-]*$")
    """Which of the files in TUNINGS adjusts its weights."""

    @property
    def id(self) -> str:
        return f"{self.repo}@{self.revision}" + (f"+{self.tuning}" if self.tuning else "")

    @property
    def name(self) -> str:
        """The name of its prepared folder."""
        return "--".join(filter(None, (*self.repo.split("/"), self.revision[:12], self.tuning, f"v{_FORMAT}")))


class EnglishModels(Model):
    embedder: Checkpoint = Checkpoint(
        repo="intfloat/e5-small-v2",
        revision="ffb93f3bd4047442299a41ebb6fa998a38507c52",
        query_prefix="query: ",
        passage_prefix="passage: ",
    )
    reranker: Checkpoint = Checkpoint(
        repo="cross-encoder/ms-marco-MiniLM-L6-v2",
        revision="233902d25c440f23af6f7d6e94d2946bac0bee0a",
        tuning="en-reranker-a5db813d0bb3",
    )
    assessor: Checkpoint = Checkpoint(
        repo="mixedbread-ai/mxbai-rerank-xsmall-v1",
        revision="b5c6e9da73abc3711f593f705371cdbe9e0fe422",
        question_first=True,
        tuning="en-assessor-647804695724",
    )


class JapaneseModels(Model):
    embedder: Checkpoint = Checkpoint(
        repo="sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        revision="e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
        tuning="ja-embedder-5aecf02e1a3e",
    )
    reranker: Checkpoint = Checkpoint(
        repo="cross-encoder/mmarco-mMiniLMv2-L12-H384-v1",
        revision="1427fd652930e4ba29e8149678df786c240d8825",
        tuning="ja-reranker-55390521838c",
    )
    assessor: Checkpoint = Checkpoint(
        repo="MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7",
        revision="b5113eb38ab63efdd7f280f8c144ea8b13f978ce",
        tuning="ja-assessor-f5820bc6ea59",
    )


class ModelSettings(Model):
    enabled: bool = True
    en: EnglishModels = EnglishModels()
    ja: JapaneseModels = JapaneseModels()

    @classmethod
    def none(cls) -> Self:
        return cls(enabled=False)

    def checkpoint(self, language: Language, role: Role) -> Checkpoint | None:
        chosen: Checkpoint = getattr(self.en if language == "en" else self.ja, role)
        return chosen if self.enabled else None

    def checkpoints(self) -> dict[str, Checkpoint]:
        return {
            f"{language}.{role}": checkpoint
            for language in LANGUAGES
            for role in ROLES
            if (checkpoint := self.checkpoint(language, role))
        }

    def ids(self) -> dict[str, str]:
        return {role: checkpoint.id for role, checkpoint in self.checkpoints().items()}

    def names(self) -> list[str]:
        return sorted({checkpoint.name for checkpoint in self.checkpoints().values()})

    def embedding_id(self) -> str:
        """Two indexes hold comparable vectors exactly when this is equal."""
        embedders = (self.checkpoint(language, "embedder") for language in LANGUAGES)
        return "+".join(f"{each.name}:{each.passage_prefix}" for each in embedders if each) or "none"
