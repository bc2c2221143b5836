/** Records that many objects share, each of which lives while one of them uses it. */
export abstract class Shared<Source> {
  users = 0;
  /** In its table's `all`. */
  place = 0;

  constructor(readonly source: Source) {}

  dispose(): void {}
}

export class Table<Source, Record extends Shared<Source>> {
  /** A list, since going through a Map makes garbage. */
  readonly all: Record[] = [];
  readonly #bySource = new Map<Source, Record>();

  constructor(private readonly make: (source: Source) => Record) {}

  has(source: Source): boolean {
    return this.#bySource.has(source);
  }

  acquire(source: Source): Record {
    let record = this.#bySource.get(source);
    if (!record) {
      record = this.make(source);
      record.place = this.all.push(record) - 1;
      this.#bySource.set(source, record);
    }
    record.users++;
    return record;
  }

  release(record: Record | null): void {
    if (!record || --record.users > 0) return;
    const last = this.all.pop()!;
    if (last !== record) this.all[(last.place = record.place)] = last;
    this.#bySource.delete(record.source);
    record.dispose();
  }
}
