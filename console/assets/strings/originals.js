export default {
  "original.open": { en: "Open the original", ja: "原本を開く" },
  "original.scanned": { en: "Scanned pages", ja: "スキャンされたページ" },
  "original.scannedLead": {
    en: "Their text was recognised by OCR. It is hedged until you compare it with the original and confirm it.",
    ja: "文字認識（OCR）で読み取ったページです。原本と見比べて確認するまで、断定には使われません。",
  },
  "original.confirm": { en: "Confirm", ja: "確認済みに" },
  "original.confirming": {
    en: "The text of page {page} will count as right, and may be asserted.",
    ja: "{page}ページの文字は正しいものとして扱われ、断定に使われるようになります。",
  },
  "original.confirmed": { en: "Page {page} is confirmed.", ja: "{page}ページを確認済みにしました。" },
};
