/** Builds and starts the runner in `runner/`, for each place where it runs. */
import { execFile } from 'node:child_process';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { constants } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { DiskCache } from '@lanewise/runtime/node';
import { Child } from './child.js';

/** As in `runner.h`. */
export const MAX_MESSAGE_BYTES: number = 16 << 20;

export interface Connection {
  /** Gives the reply, which is as long as the message. One at a time. */
  exchange(message: Uint8Array): Promise<Uint8Array>;
  close(): void;
}

export interface Platform {
  connect(): Promise<Connection>;
  nameOfFault(fault: number): string;
}

const SOURCES = fileURLToPath(new URL('../runner', import.meta.url));

function build(compiler: string, args: string): Promise<Uint8Array> {
  const texts = readdirSync(SOURCES).map((name) => readFileSync(join(SOURCES, name), 'utf8'));
  return new DiskCache().use({
    key: [compiler, args, ...texts],
    extension: '.runner',
    build: async (path) => {
      const all = `-O2 -Wall -Werror -Wa,--noexecstack serve.c ${args} -o`.split(' ');
      await promisify(execFile)(compiler, [...all, path], { cwd: SOURCES });
    },
    load: (path) => readFileSync(path),
  });
}

function onLinux(commandLine: string, compiler: string, args: string): Platform {
  return {
    async connect() {
      const child = new Child(commandLine, { runner: await build(compiler, `linux.c ${args}`) });
      return {
        async exchange(message) {
          let left = message.length;
          return Buffer.concat(await child.ask(message, (chunk) => (left -= chunk.length) === 0));
        },
        close: child.kill,
      };
    },
    nameOfFault: (fault) => Object.entries(constants.signals).find(([, number]) => number === fault)![0],
  };
}

export const HOST: Platform = onLinux('./runner', 'gcc', '-fcf-protection=none enter-x86.S');

/** The Cortex-A53 has nothing beyond Armv8.0-A that we could use by mistake. */
export const QEMU: Platform = onLinux(
  'qemu-aarch64 -cpu cortex-a53 runner',
  'aarch64-linux-gnu-gcc',
  '-static enter-arm.S',
);

const FIRMWARE = [
  '-DWITH_AVX512 -ffreestanding -nostdlib -static -fno-pic -fno-stack-protector -fcf-protection=none',
  '-mgeneral-regs-only -Wl,--build-id=none -T rom.ld boot.S bochs.c enter-x86.S',
].join(' ');

/** Where `bochs.c` has its message. */
const MESSAGE_ADDRESS = 32 << 20;

/** Debian's Bochs has no display that shows nothing, and `term` is the one that listens on no port. */
const BOCHS_SETTINGS = `
romimage: file=rom
memory: guest=128, host=128
cpu: model=corei7_skylake_x, ips=1000000, reset_on_triple_fault=0
display_library: term
vga: extension=none, update_freq=1
pci: enabled=0
plugin_ctrl: speaker=0, parallel=0, serial=0, gameport=0, biosdev=0, extfpuirq=0, iodebug=0
sound: driver=dummy
ata0-master: type=disk, path=message, mode=flat, sect_size=4096, cylinders=8, heads=16, spt=32
boot: disk
magic_break: enabled=1
panic: action=fatal
info: action=ignore
`;

const EXCEPTIONS: Readonly<Record<number, string>> = {
  0: 'a division error',
  6: 'an invalid opcode',
  13: 'a general protection fault',
  14: 'a page fault',
};

export const BOCHS: Platform = {
  async connect() {
    const files = {
      rom: await build('gcc', FIRMWARE),
      settings: BOCHS_SETTINGS,
      message: MAX_MESSAGE_BYTES,
    };
    const child = new Child('bochs -f settings', files);
    const [disk, dump] = [join(child.folder, 'message'), join(child.folder, 'reply')];
    let prompt = 1;
    return {
      async exchange(message) {
        writeFileSync(disk, message, { flag: 'r+' });
        // The debugger numbers its prompts.
        const last = `<bochs:${(prompt += 2)}>`;
        let said = '';
        const commands = `c\nwritemem "reply" ${MESSAGE_ADDRESS} ${message.length}\n`;
        await child.ask(commands, (chunk) => (said += String(chunk)).includes(last));
        const reply = readFileSync(dump);
        // A file system may hurry to the disk with a file that is written over.
        rmSync(dump);
        return reply;
      },
      close: child.kill,
    };
  },
  nameOfFault: (fault) => EXCEPTIONS[fault - 1] ?? `exception ${fault - 1}`,
};
