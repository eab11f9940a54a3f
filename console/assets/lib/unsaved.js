// Work that is not yet sent. It outlasts a change of view in memory, and leaving the page asks first.
// None of it goes to the browser's storage, which no erasure could reach.

import { session } from "./session.js";

const all = () => (session.memory.work ??= new Map());

/** What is kept under a name. `isUnsaved` says whether losing it would lose anything. */
export function kept(name, initial = {}, isUnsaved = () => false) {
  if (!all().has(name)) all().set(name, { work: initial, isUnsaved });
  return all().get(name).work;
}

export const drop = (name) => all().delete(name);

/** For a form: the fields that have been typed in. */
export const draft = (name) => kept(name, {}, (fields) => Object.values(fields).some(Boolean));

export const hasDraft = (name) => all().has(name) && all().get(name).isUnsaved(kept(name));

addEventListener("beforeunload", (event) => [...all().keys()].some(hasDraft) && event.preventDefault());
