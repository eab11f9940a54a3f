"""The engine's own sentences, in English and Japanese."""

from konkyo.base.text import Language

_SENTENCES = {
    "defer": (
        "The documents do not give enough evidence to answer this.",
        "登録された文書には、この質問に答えられるだけの根拠が見つかりませんでした。",
    ),
    "refuse": (
        "This question cannot be answered here. It falls under the rule {rule}.",
        "この質問にはお答えできません。禁止ルール {rule} に該当します。",
    ),
    "contact": ("Please contact: {contact}", "お問い合わせ先: {contact}"),
    "vague": (
        "What is your question about? Please name the subject, such as the policy, product or procedure.",
        "何についてのご質問ですか？制度名、製品名、手続きなど、対象を具体的に教えてください。",
    ),
    "depends": (
        "The answer depends on the {fact}. Which do you mean: {values}?",
        "回答は{fact}によって異なります。{values}のどれについてのご質問ですか？",
    ),
    "which": ("Which do you mean: {values}?", "{values}のどれについてのご質問ですか？"),
    "disagree": ("The sources disagree.", "根拠の記載が食い違っています。"),
    "only for": ("This applies only to: {groups}.", "この記載の対象は {groups} に限られます。"),
    "unticked": ("An option marked ☐ is not ticked.", "☐ の項目にはチェックが入っていません。"),
    "in part": ("The list goes on in the document.", "続きは文書をご確認ください。"),
    "partly": ("This answers only a part of the question.", "ご質問の一部にのみお答えしています。"),
    "translated": (
        "(Translated by a model. The original follows.)",
        "（モデルによる翻訳です。原文は次のとおりです。）",
    ),
    "llm failed": (
        "{model} gave no usable reply ({detail}), so this was judged without it.",
        "{model} から使える応答が得られなかったため（{detail}）、LLM なしで判定しました。",
    ),
    "llm unqualified": (
        "{model} has not passed the qualifying exam, so it cannot give answers. See `konkyo llm check`.",
        "{model} は適格試験に合格していないため、回答を任せていません。`konkyo llm check` で確認できます。",
    ),
    "ocr": (
        "This was read from a scan, and its owner has not confirmed the page.",
        "この記載はスキャン画像から読み取ったもので、管理者の確認を受けていません。",
    ),
    "before_first_load": (
        "The document was first loaded after that day, so it may not have held then.",
        "この文書はその日より後に登録されたため、当時も同じ内容だったとは限りません。",
    ),
    "starts_later": (
        "The document states a later start date, so this may not be in force yet.",
        "この文書には将来の施行日が記載されているため、まだ有効でない可能性があります。",
    ),
    "unconfirmed": (
        "The documents have changed since an owner gave this answer, and it has not been confirmed.",
        "この回答の後に文書が改訂されており、管理者の再確認を受けていません。",
    ),
    "as of": (
        "Only what is in force today was searched. To ask about another day, give it under As of (as_of).",
        "本日有効な内容だけを検索しました。別の日について尋ねるには、基準日（as_of）を指定してください。",
    ),
    "today's text": (
        "This is today's text. To ask about another day, give it under As of (as_of).",
        "これは本日有効な内容です。別の日について尋ねるには、基準日（as_of）を指定してください。",
    ),
    "no call": ("No tool was called.", "ツールは呼び出していません。"),
    "unreachable": (
        "These tool servers could not be reached: {servers}.",
        "接続できなかったツールサーバー: {servers}。",
    ),
    "failed": (
        "{server} gave no usable result, so its current data is unknown. {error}",
        "{server} から結果を得られなかったため、現在のデータは不明です。{error}",
    ),
    "unnamed": ("Which {parameter} do you mean: {choices}?", "{parameter} は {choices} のどれですか？"),
    "unlisted": (
        "{server} lists no {parameter} by that name, so nothing was read.",
        "{server} の一覧に該当する {parameter} がないため、何も読み取っていません。",
    ),
    "listed": ("It lists: {choices}.", "一覧にあるもの: {choices}。"),
    "unfillable": (
        "{tool} needs the {parameter}, which can only be taken from a list of values, and none is configured.",
        "{tool} には {parameter} が必要です。値は一覧からしか選べませんが、その一覧が設定されていません。",
    ),
    "silent": (
        "{tool} was called, but its result does not say what was asked.",
        "{tool} を呼び出しましたが、その結果には質問への答えがありません。",
    ),
    "safety": (
        "This is what the tool reports. Konkyo does not judge whether anything is safe: a responsible person must.",
        "以上はツールが報告した内容です。Konkyo は安全かどうかを判断しません。責任者の確認が必要です。",
    ),
    "more": ("({count} more lines are in the tool's result.)", "（ほか{count}行はツールの結果にあります。）"),
    "documents": ("The documents say:", "文書の記載:"),
    "web": ("From the web, not from your documents ({site}):", "登録文書ではなく Web の情報です（{site}）:"),
    "web silent": (
        "Neither the documents nor a web search gave enough evidence to answer this.",
        "登録された文書にも Web 検索の結果にも、十分な根拠が見つかりませんでした。",
    ),
    "web failed": (
        "The documents do not give enough evidence to answer this, and the web search failed. {error}",
        "登録された文書に十分な根拠がなく、Web 検索は失敗しました。{error}",
    ),
    "too long": (
        "{source} may only be given whole, and is too long for an answer. Please read the document itself.",
        "{source} は全文でしか示せませんが、回答には長すぎます。文書そのものをご確認ください。",
    ),
}


def say(name: str, language: Language, **parts: object) -> str:
    return _SENTENCES[name][language == "ja"].format(**parts)
