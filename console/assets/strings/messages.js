// The server's messages, by their English wording with {} for each value, and what users read: Japanese, or both languages.
// {0} is the first value. tests/browser/test_messages.py holds these to the server's source.

/** For what stands before a message. */
export const PLACES = [
  [/\b(?:row|line) (\d{1,9})/g, "$1行目"],
  [/\bcolumn (\d{1,9}) of /g, "$1文字目 "],
  [/\bpage (\d{1,9})/g, "$1ページ"],
  [/\brecord (\d{1,9})/g, "$1件目"],
  [/\bsheet /g, "シート "],
  [/\bfront matter\b/g, "フロントマター"],
];

const SPLIT = "複数のファイルに分けてください。";

const FILES = {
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
  "{}. Split it into several files.": `上限を超えています（{0}）。${SPLIT}`,
  "with each footnote in its places, it is longer than {} characters.": "脚注を本文に入れると {0} 文字を超えます。",
  "its elements are nested over {} deep.": "要素の入れ子が {0} 段を超えています。",
  "lists or quotations are nested over {} deep.": "箇条書きや引用の入れ子が {0} 段を超えています。",
  "a comment is opened with <!-- and never closed with -->.": "<!-- で始まるコメントが --> で閉じられていません。",
  "write the names of groups with commas between them": "グループ名はカンマで区切ってください",
  "two files have this name.": "同じ名前のファイルが2つあります。",
  "And {} more problems.": "ほかに {0} 件の問題があります。",
};

const TABLES = {
  "more than {} columns.": "列が {0} 個を超えています。",
  "more than {} fields.": "項目が {0} 個を超えています。",
  "{} is there twice. Rename or remove one.": "{0} が重複しています。一方の名前を変えるか、削除してください。",
  "sheets {} each hold a table. Hide all but one of them.": "シート {0} のそれぞれに表があります。1つを残して非表示にしてください。",
  "a cell is longer than {} characters, or a quote is left open.": "セルが {0} 文字を超えているか、引用符が閉じられていません。",
  'a quote is left open, or text follows it. Quote the whole cell, and write a quote inside it as "".':
    '引用符が閉じられていないか、その後に文字があります。セル全体を引用符で囲み、中の引用符は "" と書いてください。',
  "a formula has no stored result. Open the file in a spreadsheet program and save it.": "数式の計算結果が保存されていません。表計算ソフトで開いて保存してください。",
  "{} is hidden or covered. Show it, or clear it.": "{0} が非表示か、隠れています。表示するか、消してください。",
  "{} cells under {} headers. Put quotes round text that holds the separator.": "見出し {1} 個に対してセルが {0} 個あります。区切り文字を含む文字列は引用符で囲んでください。",
  "only {} of {} cells. Add a separator for each empty cell.": "セルが {1} 個のうち {0} 個しかありません。空のセルにも区切り文字を入れてください。",
  "this is data, not a header. Add a header row, such as id,content,source_uri.": "見出し行がありません。id,content,source_uri のような見出し行を加えてください。",
  'expected a list of objects, such as [{"id": "a-1", "content": "..."}].': '[{"id": "a-1", "content": "..."}] のようなオブジェクトの配列にしてください。',
  'expected an object, such as {"id": "a-1", "content": "..."}.': '{"id": "a-1", "content": "..."} のようなオブジェクトにしてください。',
  "an exported entry needs an id and some text.": "エクスポートした項目には id と本文が必要です。",
  "a \\u escape is not a character of text.": "\\u エスケープが文字を表していません。",
  "a value is longer than {} characters.": "値が {0} 文字を超えています。",
  "values are nested more than {} deep.": "値の入れ子が {0} 段を超えています。",
  "The id {} is used more than once: {}. Change it, or retire the older file.": "ID {0} が重複しています（{1}）。変更するか、古いファイルを廃止してください。",
  "{} is not a full date. Write it with a four-digit year, as in 2025-04-01.": "{0} は日付として不完全です。2025-04-01 のように西暦4桁で書いてください。",
  "{} is not a day in the calendar.": "{0} は存在しない日付です。",
  "{} could be day/month or month/day. Write the year first, as in 2025-04-01.": "{0} は月と日の順序が分かりません。2025-04-01 のように年から書いてください。",
  "valid_until {} is before valid_from {}": { en: "The last day {0} is before the first day {1}", ja: "終了日 {0} が開始日 {1} より前です" },
  "valid_until is before valid_from": { en: "The last day is before the first", ja: "終了日が開始日より前です" },
};

const KNOWLEDGE = {
  "Someone has changed {} meanwhile. Look at their change, and load again.": "その間にほかの人が {0} を変更しました。変更内容を確認してから、もう一度読み込んでください。",
  "Someone else made a change at the same time. Try again.": "ほかの人が同時に変更しました。もう一度お試しください。",
  "This removes the demo's documents and rules, which never mix with your own.": "公開すると、デモの文書とルールは削除されます。",
  "That version is the demo, which never mixes with your own documents.": "そのバージョンはデモのため、ご自身の文書とは混在できません。",
  "no file is loaded as {}, so there is none to replace.": "{0} は登録されていないため、置き換えられません。",
  "it is loaded already, beside {}. Retire one of the two.": "{0} とは別に登録済みです。どちらかを廃止してください。",
  "{} is kept as another document. Retire it if this replaces it.": "{0} は別の文書として残ります。置き換える場合は廃止してください。",
  "a later revision was loaded from another place, so this one is not.": "より新しい版が別の場所から登録されているため、この版は読み込みません。",
  "it was purged, so it does not come back.": "完全に消去されているため、元に戻せません。",
  "it looks restricted, and everyone may read it. Give it an `audience`.": {
    en: "it looks restricted, and everyone may read it. Name the groups that may read it.",
    ja: "閲覧制限があるように見えますが、全員が読めます。閲覧グループを指定してください。",
  },
  "{} looks like a restriction, and Konkyo does not read it as one. Name the groups that may read it under `audience`, or load it with --audience GROUP or --audience everyone.": {
    en: "{0} looks like a restriction, and Konkyo does not read it as one. Give its audience above: the groups that may read it, or everyone.",
    ja: "{0} は閲覧制限のように見えますが、制限としては扱われません。上の閲覧グループに、グループ名か「全員」を入力してください。",
  },
  "this name belongs to a file that is for others. Give yours another name.": "この名前は、ほかのグループのファイルが使っています。別の名前にしてください。",
  "it would have an audience that you are not in.": "あなたが所属していない閲覧グループは指定できません。",
  "this folder has an audience that you are not in.": "このフォルダーの閲覧グループに、あなたは所属していません。",
  "Part of {} is for others. Only someone who reads all of it can change it.": "{0} の一部はほかのグループ向けです。全体を閲覧できる人だけが変更できます。",
  "No file or entry is loaded as {}.": "{0} は登録されていません。",
  "No version holds a file named {}.": "{0} というファイルは、どのバージョンにもありません。",
  "This version holds no file named {}.": "このバージョンに {0} というファイルはありません。",
  "The knowledge has no version {}.": "バージョン {0} はありません。",
  "A document of this version was purged, so it can no longer be searched or exported.": "このバージョンには完全に消去された文書があるため、検索も出力もできません。",
  "The original of {} is not kept. Load the file again to have it kept.": "{0} の原本は保存されていません。ファイルをもう一度読み込むと保存されます。",
  "{} has parts that are hidden, restricted or withdrawn, so only its owners may open it.": "{0} には非表示・閲覧制限・取り下げの箇所があるため、担当者だけが開けます。",
  "Only the owners of {} can confirm its pages.": "{0} のページは、その担当者だけが確認できます。",
};

const RULES = {
  "rules are read from {} files.": "ルールを読み込める形式は {0} です。",
  "it holds no rules.": "ルールがありません。",
  "there is no column named statement.": "statement という列がありません。",
  "write the rules as a list under `rules:`.": "`rules:` の下にルールを箇条書きにしてください。",
  "the column {} is none of {}. Begin its name with # to skip it.": "列 {0} は {1} のどれでもありません。読み飛ばすには名前を # で始めてください。",
  "not valid YAML ({}). Quote text that begins with a sign.": "YAML として読めません（{0}）。記号で始まる文字列は引用符で囲んでください。",
  "there are no rows under the header.": "見出しの下に行がありません。",
  "no column is a fact that a rule reads, such as {}. Use one header row.": "ルールが参照する項目（{0} など）の列がありません。見出しは1行にしてください。",
  "This deployment checks at most {} rows at a time. Split the file.": "一度に判定できるのは {0} 行までです。ファイルを分けてください。",
  "There is no rule {}.": "ルール {0} はありません。",
  "{} has no open draft.": "{0} に下書きはありません。",
  "The open draft of {} is now revision {}. Read it first.": "{0} の下書きは版 {1} に更新されています。先に内容を確認してください。",
  "The id {} belongs to a rule that is for others.": "ID {0} は、ほかのグループのルールが使っています。",
  "The verdict is {} already.": "判定はすでに {0} です。",
  "This verdict rests on a rule that is for others. Only an editor in its audience overrides it.":
    "この判定はほかのグループのルールに基づいています。その閲覧グループの編集者だけが訂正できます。",
};

const FORMULAS = {
  "write an amount as plain digits, as in amount <= 5000": "金額は amount <= 5000 のように数字だけで書いてください。",
  "write a percentage as a plain number, such as 10 or 0.1, as the fact is given": "割合は、項目の値に合わせて 10 や 0.1 のように数字だけで書いてください。",
  "write and, or, not": "and、or、not を使ってください。",
  "compare with ==, !=, <= or >=": "比較には ==、!=、<=、>= を使ってください。",
  "an expression may have at most {} characters": "式は {0} 文字までです。",
  "the expression cannot be read": "式を読み取れません。",
  "this number is too long, or is not in decimal": "数値が長すぎるか、10進数ではありません。",
  "write one expression, and its numbers without commas": "式は1つにし、数値にはカンマを入れないでください。",
  "a rule cannot test for a missing fact, which is always unknown: ask for a fact that is true or false":
    "項目が空かどうかは判定できません。はい／いいえで答える項目を使ってください。",
  "this is {}, where {} is needed": "{1} が必要な箇所に {0} があります。",
  "the rule language has no such form": "この書き方はルールでは使えません。",
  "there is no function {} with these arguments{}": "この引数をとる関数 {0} はありません{1}",
  "{} would be read as a fact. Write {} == {}, or for text {}": "{0} は項目名として読まれます。{1} == {2} と書くか、文字列なら {3} と書いてください。",
  "{} is defined in terms of itself": "{0} の定義が自分自身を参照しています。",
  "let, totals and the table's outputs give a name twice": "名前付きの値、合計、表の結果で、同じ名前が重複しています。",
  "a total alone checks nothing: add an `expression` on it": "合計だけでは判定できません。合計に対する条件を加えてください。",
  "a table alone checks nothing: add an `expression` on its outputs, or make it INFO": "表だけでは判定できません。表の結果に対する条件を加えるか、参考情報にしてください。",
  "it has {} cells for {} inputs and {} outputs": "条件 {1} 個、結果 {2} 個に対して、セルが {0} 個あります。",
  "otherwise: give one value for each output": "どの行にも該当しない場合の値を、結果ごとに1つ入力してください。",
  "nothing is in the band {}": "範囲 {0} に該当する値はありません。",
  "{} is not a number, a date or a time": "{0} は数値・日付・時刻のどれでもありません。",
  "nothing leads to the state {}": "状態 {0} に至る遷移がありません。",
  "min is above max": "最小値が最大値を超えています。",
  "{} stands for two values. Keep it in one place": "{0} が2つの値の別名になっています。どちらか一方にしてください。",
};

const PEOPLE = {
  "This needs the role {}.": "この操作には {0} の権限が必要です。",
  "There is no trace {}.": "トレース {0} は見つかりません。",
  "The text of {} was erased.": "{0} の内容は消去されています。",
  "Some of what went into this trace is for others. Replaying it needs the role audit.": "このトレースにはほかのグループの情報が含まれるため、再実行には監査の権限が必要です。",
  "The server is busy, and did not start this request. Send it again in a moment.": "サーバーが混み合っています。少し待ってからもう一度お試しください。",
  "The server is busy with other jobs, and did not start this one. Send it again later.": "サーバーがほかの処理で混み合っています。後でもう一度お試しください。",
  "The audit log is too busy to take the record. Try again.": "監査ログが混み合っています。もう一度お試しください。",
  "The request body is over the limit of {} bytes.": "送信内容が上限の {0} バイトを超えています。",
  "An administrator has blocked you from Konkyo.": "管理者により、Konkyo の利用が停止されています。",
  "You are known to the identity provider, but have no role in Konkyo. Ask an administrator.": "Konkyo の権限が付与されていません。管理者にお問い合わせください。",
  "The identity provider is slow to confirm your sign-in. Try again.": "ログインの確認に時間がかかっています。もう一度お試しください。",
  "The name {} is reserved.": "{0} という名前は使えません。",
  "The name {} has been used, and its traces belong to that holder. Choose another, or give the same holder a new key with `konkyo keys rotate {}`.":
    "{0} という名前は使用済みです。別の名前にするか、同じ利用者のキーを再発行してください。",
  "The name {} has been used for a hold. Give this one another.": "{0} という名前の保全はすでにあります。別の名前にしてください。",
  "the last day is before the first": "終了日が開始日より前です",
  "The period ends before it starts.": "終了日が開始日より前です。",
  "write the date as YYYY-MM-DD": "日付は YYYY-MM-DD の形式で入力してください",
  "name either groups or everyone, not both": "グループ名と「全員」は同時に指定できません",
  "it is blank": { en: "This cannot be blank", ja: "入力してください" },
};

/** These are pydantic's. */
export const VALIDATION = {
  "Field required": { en: "This is needed", ja: "入力してください" },
  "String should have at least 1 character": { en: "This cannot be blank", ja: "入力してください" },
  "String should have at most {} characters": { en: "Shorten this to {0} characters", ja: "{0} 文字以内にしてください" },
  "String should match pattern {}": { en: "This is too long, or has a character that is not allowed", ja: "長すぎるか、使えない文字が含まれています" },
  "Input should be a valid date{}": { en: "This is not a date", ja: "日付として読み取れません" },
  "Input should be a valid integer{}": { en: "This must be a whole number", ja: "整数を入力してください" },
  "Input should be greater than or equal to {}": { en: "This must be {0} or more", ja: "{0} 以上にしてください" },
  "Input should be less than or equal to {}": { en: "This must be {0} or less", ja: "{0} 以下にしてください" },
  "Extra inputs are not permitted": { en: "Konkyo does not know this field", ja: "この項目には対応していません" },
};

export const MESSAGES = { ...FILES, ...TABLES, ...KNOWLEDGE, ...RULES, ...FORMULAS, ...PEOPLE, ...VALIDATION };
