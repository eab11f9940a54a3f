"""S5: a question that names nothing cannot be searched for."""

from konkyo.answers.concepts import WEAK
from konkyo.answers.intent import Intent

_ASK_BACK = {
    "en": "What is your question about? Please name the subject, such as the policy, product or procedure.",
    "ja": "何についてのご質問ですか？制度名、製品名、手続きなど、対象を具体的に教えてください。",
}


def ask_back(intent: Intent) -> str | None:
    named = sum(concept.weight for concept in intent.concepts)
    return _ASK_BACK[intent.language] if named <= WEAK else None
