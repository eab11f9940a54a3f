// The server's messages, by their wording with {} for each value, and what users read: Japanese, or `{ en, ja }`.
// {0} is the first value as it came, and {*0} is that value reworded in its turn.
// tests/browser/test_messages.py holds these to the server's source.

import audit from "./audit.js";
import files from "./files.js";
import formulas from "./formulas.js";
import knowledge from "./knowledge.js";
import people from "./people.js";
import rules from "./rules.js";
import server from "./server.js";
import tables from "./tables.js";
import validation from "./validation.js";

export const MESSAGES = { ...audit, ...files, ...formulas, ...knowledge, ...people, ...rules, ...server, ...tables, ...validation };

/** For what stands before a message. */
export const PLACES = [
  [/(?<=\bline \d{1,9}, )column (\d{1,9})(?: of(?= ))?/g, "$1文字目"],
  [/\b(?:row|line) (\d{1,9})/g, "$1行目"],
  [/\bcolumn (\d{1,9}) of /g, "$1文字目 "],
  [/\bcolumn (\d{1,9})/g, "$1列目"],
  [/\bshard (\d{1,9})/g, "シャード $1"],
  [/\bpage (\d{1,9})/g, "$1ページ"],
  [/\brecord (\d{1,9})/g, "$1件目"],
  [/\bsheet /g, "シート "],
  [/\bfront matter\b/g, "フロントマター"],
];

/** For a value that is one of the server's own words. */
export const WORDS = {
  number: "数値",
  text: "文字列",
  boolean: "真偽値",
  date: "日付",
  duration: "期間",
  list: "リスト",
  object: "オブジェクト",
  null: "空",
  none: "なし",
  verdict: "判定",
  status: "状態",
  missing: "不足している項目",
  "has no text": "文章がない",
  "cannot be read": "読み取れない",
  "the cell": "セル",
  "on request": "依頼により",
  "at the end of the retention period": "保存期間の満了により",
  "because it held passages of a document that was purged": "完全に消去された文書を含むため",
};
