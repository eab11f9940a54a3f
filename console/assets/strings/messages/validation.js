// Pydantic's messages.

export default {
  "Field required": { en: "This is needed", ja: "入力してください" },
  "String should have at least 1 character": { en: "This cannot be blank", ja: "入力してください" },
  "String should have at most {} characters": { en: "Shorten this to {0} characters", ja: "{0} 文字以内にしてください" },
  "String should match pattern {}": { en: "This is too long, or has a character that is not allowed", ja: "長すぎるか、使えない文字が含まれています" },
  "Input should be a valid date{}": { en: "This is not a date", ja: "日付として読み取れません" },
  "Input should be a valid integer{}": { en: "This must be a whole number", ja: "整数を入力してください" },
  "Input should be greater than or equal to {}": { en: "This must be {0} or more", ja: "{0} 以上にしてください" },
  "Input should be less than or equal to {}": { en: "This must be {0} or less", ja: "{0} 以下にしてください" },
  "Extra inputs are not permitted": { en: "Konkyo does not know this field", ja: "この項目には対応していません" },
  "Input should be a valid string": { en: "This must be text", ja: "文字列を入力してください" },
  "Input should be a valid boolean{}": { en: "This must be true or false", ja: "true か false を入力してください" },
  "Input should be a valid {}": "形式が正しくありません（{0}）",
  "Input should be {}": "次のどれかにしてください: {0}",
  "{} should have at least {} after validation, not {}": { en: "This has too few items", ja: "項目が足りません" },
  "{} should have at most {} items after validation, not {}": { en: "This may have at most {1} items", ja: "項目は {1} 個までです" },
};
