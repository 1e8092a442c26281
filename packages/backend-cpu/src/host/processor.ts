import { closeSync, openSync, readSync } from 'node:fs';
import { cpus, totalmem } from 'node:os';

export interface Processor {
  readonly name: string;
  /** Differs between any two processors for which a compiler might write different instructions. */
  readonly identity: string;
}

const IDENTIFYING_FIELDS =
  /^(vendor_id|cpu family|model|model name|flags|Features|CPU implementer|CPU part|isa|cpu)\s*:.*$/gm;

/** Holds the first core's record. Reading on would make Linux visit every core. */
const FIRST_RECORD_BYTES = 8192;

function firstCoreRecord(): string {
  const bytes = Buffer.alloc(FIRST_RECORD_BYTES);
  try {
    const file = openSync('/proc/cpuinfo', 'r');
    const length = readSync(file, bytes);
    closeSync(file);
    return bytes.toString('utf8', 0, length).split('\n\n')[0]!;
  } catch {
    return '';
  }
}

export function memoryBytes(): number {
  return Math.min(totalmem(), process.constrainedMemory() || Infinity);
}

export function describeProcessor(): Processor {
  const record = firstCoreRecord();
  const name = (/^model name\s*:(.*)$/m.exec(record)?.[1] ?? cpus()[0]?.model)?.trim() || process.arch;
  const fields = record.match(IDENTIFYING_FIELDS) ?? [];
  return { name, identity: [process.platform, process.arch, name, ...fields].join('\n') };
}
