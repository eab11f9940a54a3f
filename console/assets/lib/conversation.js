// Questions and their answers. Each names the one before, so the last one's trace is enough to get them all back.

import { call, stream } from "./api.js";
import { session } from "./session.js";

const MOST_REOPENED = 20;

export class Conversation extends EventTarget {
  /** Each is {question}, and then has an `answer` or an `error`. */
  turns = [];
  /** The As-of box. */
  day = "";

  get waiting() {
    return this.turns.some((turn) => !turn.answer && !turn.error);
  }

  get lastId() {
    return this.turns.findLast((turn) => turn.answer)?.answer.trace_id;
  }

  /** The questions that an answer was taken to follow up, oldest first. */
  before({ follows }) {
    const turn = follows && this.turns.find(({ answer }) => answer?.trace_id === follows);
    return turn ? [...this.before(turn.answer), turn.question.text] : [];
  }

  /** Takes the place of a turn that failed. */
  async send(text) {
    const turn = { question: { text, as_of: this.day || undefined, previous_trace_id: this.lastId }, passed: [] };
    this.turns = [...this.turns.filter((each) => each.answer), turn];
    this.dispatchEvent(new Event("change"));
    try {
      turn.answer = await stream("ask/stream", turn.question, ({ stage }) => {
        turn.passed.push(stage);
        this.dispatchEvent(new Event("stage"));
      });
    } catch (error) {
      if (error.status === 410 && turn.question.previous_trace_id) {
        // An earlier turn was erased, so the conversation starts afresh.
        this.turns = [];
        return this.send(text);
      }
      turn.error = error;
    }
    this.dispatchEvent(new Event("change"));
    return turn;
  }
}

export const isOwnAnswer = ({ caller, reply }) => caller === session.caller.name && Boolean(reply?.decision);

/** Back from a trace, as far as the first turn or one that is erased. */
export async function reopen(id, signal) {
  const conversation = new Conversation();
  const absent = (error) => ([404, 410, 422].includes(error.status) ? {} : Promise.reject(error));
  while (id && conversation.turns.length < MOST_REOPENED) {
    const found = await call("traces/{id}", { id }, { signal }).catch(absent);
    if (!isOwnAnswer(found)) break;
    conversation.turns.unshift({ question: found.input, answer: found.reply });
    id = found.input.previous_trace_id;
  }
  conversation.day = conversation.turns.at(-1)?.question.as_of ?? "";
  return conversation;
}
