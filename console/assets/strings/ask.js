export default {
  "nav.ask": { en: "Ask", ja: "質問" },
  "ask.lead": {
    en: "Answers are quoted from your documents, with their source.",
    ja: "登録された文書から、出典を示して回答します。",
  },
  "ask.question": { en: "Your question", ja: "質問内容" },
  "ask.placeholder": { en: "In English or Japanese", ja: "日本語でも英語でも入力できます" },
  "ask.asOf": { en: "As of (optional)", ja: "基準日（任意）" },
  "ask.answeredAsOf": { en: "As of {day}", ja: "基準日 {day}" },
  "ask.submit": { en: "Ask", ja: "質問する" },
  "ask.waiting": { en: "Looking for evidence…", ja: "根拠を探しています…" },
  "ask.reply": { en: "Your reply", ja: "聞き返しへの返答" },
  "ask.followUp": { en: "Follow up, or ask something else", ja: "続きの質問も、別の質問も入力できます" },
  "ask.afresh": { en: "New conversation", ja: "新しい会話" },
  "ask.reopen": { en: "Continue this conversation", ja: "この会話を続ける" },
  "ask.choices": { en: "Choose one", ja: "1つ選んでください" },
  "ask.details": { en: "Details", ja: "詳細" },
  "answered.title": { en: "Answered since you asked", ja: "その後、回答が届いた質問" },
  "answered.lead": {
    en: "The documents did not answer these at the time. Their owners have since.",
    ja: "質問の時点では文書に答えがなく、後から担当者が回答しました。",
  },
  "ask.legend": { en: "Every question gets one of five decisions", ja: "質問には、次の5つのいずれかで応じます" },
  "ask.recorded": {
    en: "Each is written to the audit log before you see it.",
    ja: "いずれも、表示する前に監査ログへ記録されます。",
  },
};
