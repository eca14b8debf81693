// The types of the client. Each method has the name of its SQL function, which the manual describes.
import type { Outcome } from "./outcomes.cjs";

/** A connection of better-sqlite3 or node:sqlite. */
export interface Driver {
  prepare(sql: string): { all(...values: any[]): unknown[] };
  exec(sql: string): unknown;
  readonly inTransaction?: boolean;
  readonly isTransaction?: boolean;
}

/** A number must be a safe integer. */
export type Id = string | number | bigint;
export type Ids = readonly Id[];
export type Value = string | number | bigint | null;
export type Counts = Partial<Record<Outcome, number>>;

/** Courses, most wanted first. An inner array holds alternatives. */
export type Wishes = readonly (Id | Ids)[] | { term: Id; wishes: readonly (Id | Ids)[] };

export interface Plan {
  classes: string[];
  unmet: { wish: string | string[]; why: Outcome }[];
  /** The search ran out of steps, and this is the best plan that it had found. */
  limited?: true;
}

export interface Detail extends Partial<Plan> {
  outcome: Outcome;
  lop?: string;
  with?: string;
  position?: number;
  expires_at?: number;
  replayed?: true;
}

/** The word that a call answered, and the facts behind it. */
export interface Answer {
  outcome: Outcome;
  detail: Detail;
}

export interface Seats {
  /** It has the type of the class table's key. */
  lop: string | number;
  capacity: number;
  enrolled: number;
  held: number;
  waiting: number;
  remaining: number;
}

export interface Option {
  lop: string | number;
  course: string | null;
  kind: string | null;
  outcome: Outcome;
  reasons: Outcome[];
  remaining: number;
}

export interface Result {
  n: number;
  lop: string | null;
  sinh_vien: string | null;
  outcome: Outcome;
}

export interface Client {
  /**
   * Commits what `work` does, seats included, or undoes all of it if it throws. `work` cannot be
   * async. Inside an open transaction it is a savepoint, and the outer one still has to commit.
   */
  transaction<T>(work: () => T extends PromiseLike<unknown> ? never : T): T;

  // Changing one student's seats
  enroll(lop: Id, student: Id, requestId?: Id | null): Answer;
  unenroll(lop: Id, student: Id, requestId?: Id | null): Answer;
  enrollWait(lop: Id, student: Id, requestId?: Id | null): Answer;
  enrollHold(lop: Id, student: Id, seconds: number, requestId?: Id | null): Answer;
  enrollSwap(from: Id, to: Id, student: Id, requestId?: Id | null): Answer;
  enrollAll(add: Ids, student: Id, requestId?: Id | null): Answer;
  enrollChange(drop: Ids, add: Ids, student: Id, requestId?: Id | null): Answer;
  enrollOverride(
    drop: Ids, add: Ids, student: Id, rules: readonly Outcome[], reason: string,
    requestId?: Id | null,
  ): Answer;
  enrollCourses(wishes: Wishes, student: Id, requestId?: Id | null): Answer;

  // Asking without changing anything
  enrollCan(lop: Id, student: Id): Answer;
  enrollCanChange(drop: Ids, add: Ids, student: Id): Answer;
  enrollPlan(wishes: Wishes, student: Id): Plan;
  enrollOptions(student: Id, where?: { lop?: Id; course?: Id }): Option[];
  seats(where?: { lop?: Id }): Seats[];
  enrollDetail(): Detail | null;
  enrollMessage(word: string, lang: "vi" | "en", mood?: "preview"): string;

  // Changing many students' seats
  enrollBatch(selectSql: string, sqlFunction?: string): Counts;
  enrollAllocate(selectSql: string): Counts;
  enrollMerge(from: Id, to: Id): Answer;
  enrollResults(): Result[];
  enrollCancel(lop: Id): number;

  // Setting up and upkeep. Where a value may be left out, the call then only reads the setting.
  enrollInit(names?: Record<string, string>): string;
  enrollConfig(key: string, value?: Value): Value;
  enrollActor(name?: Id | null): string | null;
  enrollClock(time?: number | string | null): number | null;
  enrollSweep(): number;
  enrollCheck(): string;
  enrollRepair(): number;
  enrollVersion(): string;

  // Reading values as the rule tables do
  enrollParse(what: string, value: Value): Value;
  enrollProblem(table: string, ...row: Value[]): string | null;
  enrollTrim(value: Value): Value;
}

/** Another connection kept the lock past the busy timeout. Send the same request again. */
export class BusyError extends Error {}

/** Calls the extension on a connection that has loaded it. */
export function createClient(db: Driver): Client;
