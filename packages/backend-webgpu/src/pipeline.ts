import { LanewiseError } from '@lanewise/core';
import { mayFail, type KernelIR } from '@lanewise/core/compiler';
import type { Steps } from '@lanewise/core/stepwise';
import { inSlices } from '@lanewise/runtime/kit';
import type { Block } from './block.js';
import type { DeviceParts } from './device-parts.js';
import { reasonOf, watch } from './failures.js';
import { COMPUTE_STAGE } from './gpu/flags.js';
import type { Window } from './windows.js';
import {
  FIRST_STORAGE_BINDING,
  GRID_BINDING,
  GRID_BYTES,
  LAUNCH_BINDING,
  launchBytes,
  sitesBinding,
} from './wgsl/launch-layout.js';
import { printShader, type ShaderOptions } from './wgsl/shader.js';

/** A bind group keeps its buffers' handles alive, so a long-running program must not keep them all. */
const MAX_BIND_GROUPS = 512;

/** A kernel, compiled for one arrangement of its bindings. */
export class Pipeline {
  /** Settles when `compiled` or `failure` is set, and is absent afterwards. */
  verdict: Promise<void> | undefined;
  compiled: GPUComputePipeline | undefined = undefined;
  failure: LanewiseError | undefined = undefined;
  readonly launchBytes: number;
  readonly mayFail: boolean;
  readonly #parts: DeviceParts;
  readonly #fixedEntries: GPUBindGroupEntry[];
  readonly #bindGroups = new Map<string, GPUBindGroup>();
  #layout!: GPUBindGroupLayout;

  /** `tables` holds those that `options` binds. */
  constructor(parts: DeviceParts, ir: KernelIR, options: ShaderOptions, tables?: GPUBuffer) {
    const { device, ring, grids } = parts;
    const { slots, indirect } = options;
    this.#parts = parts;
    this.launchBytes = launchBytes(ir);
    this.mayFail = mayFail(ir);
    const uniforms = [
      { binding: LAUNCH_BINDING, resource: { buffer: ring.buffer, size: this.launchBytes } },
      ...(indirect ? [{ binding: GRID_BINDING, resource: { buffer: grids.buffer, size: GRID_BYTES } }] : []),
    ];
    this.#fixedEntries = tables
      ? [...uniforms, { binding: FIRST_STORAGE_BINDING + slots.length, resource: { buffer: tables } }]
      : uniforms;
    const writable = [...slots.map((slot) => slot.writable), ...(tables ? [false] : [])];
    const entries: GPUBindGroupLayoutEntry[] = [
      ...uniforms.map(({ binding, resource }) => ({
        binding,
        visibility: COMPUTE_STAGE,
        buffer: { hasDynamicOffset: true, minBindingSize: resource.size },
      })),
      ...writable.map((writes, slot) => ({
        binding: FIRST_STORAGE_BINDING + slot,
        visibility: COMPUTE_STAGE,
        buffer: { type: writes ? ('storage' as const) : ('read-only-storage' as const), minBindingSize: 4 },
      })),
    ];
    if (this.mayFail) {
      entries.push({
        binding: sitesBinding(slots.length),
        visibility: COMPUTE_STAGE,
        storageTexture: { access: 'write-only', format: 'r32uint' },
      });
    }
    this.verdict = inSlices(codeWithinLimits(device, ir, options))
      .then((code) => this.#compile(ir.name, code, entries))
      .catch((error: unknown) => {
        if (!(error instanceof LanewiseError)) throw error;
        this.failure = error;
      })
      .finally(() => (this.verdict = undefined));
  }

  /** It must be called while errors are being watched. `grids` takes the place of the device's own. */
  bindGroup(windows: readonly Window[], grids?: Block): GPUBindGroup {
    let key = grids ? `${grids.id},` : '';
    for (const { block, start, end } of windows) key += `${block.id} ${start} ${end},`;
    let group = this.#bindGroups.get(key);
    if (group) return group;
    const storage = windows.map(({ block, start, end }, slot) => ({
      binding: FIRST_STORAGE_BINDING + slot,
      resource: { buffer: block.buffer, offset: start, size: end - start },
    }));
    const fixed = this.#fixedEntries.map((entry) =>
      grids && entry.binding === GRID_BINDING
        ? { ...entry, resource: { buffer: grids.buffer, size: GRID_BYTES } }
        : entry,
    );
    if (this.mayFail)
      fixed.push({ binding: sitesBinding(windows.length), resource: this.#parts.sites.createView() });
    group = this.#parts.device.createBindGroup({ layout: this.#layout, entries: [...fixed, ...storage] });
    if (this.#bindGroups.size === MAX_BIND_GROUPS) this.#bindGroups.clear();
    this.#bindGroups.set(key, group);
    return group;
  }

  async #compile(name: string, code: string, entries: GPUBindGroupLayoutEntry[]): Promise<void> {
    const { device } = this.#parts;
    let outcome: Promise<unknown> | undefined;
    const early = await watch(device, 'reading the shader', () => {
      this.#layout = device.createBindGroupLayout({ entries });
      outcome = device
        .createComputePipelineAsync({
          layout: device.createPipelineLayout({ bindGroupLayouts: [this.#layout] }),
          compute: { module: device.createShaderModule({ code }) },
        })
        .then((compiled) => void (this.compiled = compiled), reasonOf);
    });
    const late = await outcome;
    if (!early && this.compiled) return;
    this.failure = new LanewiseError(
      'compile-failed',
      `kernel ${JSON.stringify(name)} did not compile for WebGPU. ${early?.message ?? `${String(late)}.`}`,
    );
  }
}

function* codeWithinLimits({ limits }: GPUDevice, ir: KernelIR, options: ShaderOptions): Steps<string> {
  const limit = limits.maxComputeWorkgroupStorageSize;
  let shader = yield* printShader(ir, options);
  if (shader.sharedBytes > limit) shader = yield* printShader(ir, { ...options, packsShared: true });
  if (shader.sharedBytes <= limit) return shader.code;
  throw new LanewiseError(
    'limit-exceeded',
    `kernel ${JSON.stringify(ir.name)} needs ${shader.sharedBytes} bytes of shared memory, with padding and what its barriers and subgroups use, and this device's maxComputeWorkgroupStorageSize is ${limit}. Use smaller tiles.`,
  );
}
