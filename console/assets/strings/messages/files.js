// Files that cannot be read.

const SPLIT = "複数のファイルに分けてください。";

export default {
  "the file is empty.": "ファイルが空です。",
  "the file has no text to load.": "読み込める文章がありません。",
  "Konkyo does not read this kind of file. It reads {}.": "この形式のファイルは読み込めません。対応している形式: {0}",
  "the file is damaged, or is not what its suffix says. Open it and save it again.":
    "ファイルが壊れているか、拡張子と中身が一致しません。開いて保存し直してください。",
  "the file is locked with a password. Save a copy without one.": "パスワードで保護されています。パスワードなしで保存し直してください。",
  "the file is locked with a password, or is in the format of Office 2003. Save a copy without a password, as .xlsx, .docx or .pptx.":
    "パスワードで保護されているか、Office 2003 の形式です。パスワードなしの .xlsx、.docx、.pptx で保存し直してください。",
  "this is not text in an encoding that Konkyo reads. Save it as UTF-8.": "文字コードを読み取れません。UTF-8 で保存してください。",
  "a NUL character, so this is damaged or not text. Save it as UTF-8 text.":
    "NUL 文字があり、壊れているかテキストではありません。UTF-8 のテキストで保存してください。",
  "its pages are scans or pictures, and no text was recognised in them. Load the original document, run text recognition (OCR) on it first, or install Konkyo's `ocr` extra.":
    "ページがスキャンや画像で、文字を読み取れません。元の文書を読み込むか、先に文字認識（OCR）をかけるか、管理者に `ocr` の導入を依頼してください。",
  "its fonts do not say which characters they draw. Load the original document.": "フォントに文字の情報がありません。元の文書を読み込んでください。",
  "it is a dynamic (XFA) form, whose pages hold no text. Print it to a new PDF.": "動的フォーム（XFA）のため文字がありません。新しい PDF に印刷してください。",
  "the file is larger than {} MiB. Split it into several files.": `ファイルが {0} MiB を超えています。${SPLIT}`,
  "it unpacks to more than {} MiB. Split it into several files.": `展開すると {0} MiB を超えます。${SPLIT}`,
  "reading it takes more than {} MiB or {} seconds. Split it into several files.": `読み込みが {0} MiB または {1} 秒を超えます。${SPLIT}`,
  "longer than {} characters. Split it into several files.": `{0} 文字を超えています。${SPLIT}`,
  "more than {} pages. Split it into several files.": `{0} ページを超えています。${SPLIT}`,
  "more than {} rows. Split it into several files.": `{0} 行を超えています。${SPLIT}`,
  "{}. Split it into several files.": `上限を超えています（{*0}）。${SPLIT}`,
  "with each footnote in its places, it is longer than {} characters.": "脚注を本文に入れると {0} 文字を超えます。",
  "its elements are nested over {} deep.": "要素の入れ子が {0} 段を超えています。",
  "lists or quotations are nested over {} deep.": "箇条書きや引用の入れ子が {0} 段を超えています。",
  "a comment is opened with <!-- and never closed with -->.": "<!-- で始まるコメントが --> で閉じられていません。",
  "write the names of groups with commas between them": "グループ名はカンマで区切ってください",
  "two files have this name.": "同じ名前のファイルが2つあります。",
  "And {} more problems.": "ほかに {0} 件の問題があります。",
  "more than {} cells": "セルが {0} 個超",
  "more than {} records": "レコードが {0} 件超",
  "more than {} slides": "スライドが {0} 枚超",
  "The reader for {} could not be run": "{0} の読み込み処理を実行できませんでした",
  "A conditional format may strike out cells that were read.": "読み込んだセルに、条件付き書式の取り消し線が付いている可能性があります。",
  "with the dates given for the file, it would end before it starts.": "指定された日付では、終了日が開始日より前になります。",
  "not loaded, as it {}.{}": "{*0}ため、読み込みませんでした。{*1}",
  "What was loaded under this name before still answers.": "この名前で以前に登録した内容が、引き続き回答に使われます。",
};
