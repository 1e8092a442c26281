import { TextureUsage, Usage } from './gpu/flags.js';
import type { Readback } from './readback.js';

/** The dispatches of one submit that may fail. Any device allows a texture this wide. */
const TEXELS = 2048;

/**
 * Where threads leave the site of a `fail`: one texel for each dispatch. It is a texture because a kernel may need
 * all the storage buffers that a device allows. It is made at its first use, while errors are being watched.
 */
export class FailureSites {
  readonly #device: GPUDevice;
  #memory: { readonly texture: GPUTexture; readonly zeros: GPUBuffer } | undefined;
  /** One for each texel that this submit uses. */
  readonly #listeners: ((site: number) => void)[] = [];

  constructor(device: GPUDevice) {
    this.#device = device;
  }

  get hasRoom(): boolean {
    return this.#listeners.length < TEXELS;
  }

  createView(): GPUTextureView {
    this.#memory ??= {
      texture: this.#device.createTexture({
        size: [TEXELS],
        format: 'r32uint',
        usage: TextureUsage.STORAGE_BINDING | TextureUsage.COPY_SRC | TextureUsage.COPY_DST,
      }),
      zeros: this.#device.createBuffer({ size: 4 * TEXELS, usage: Usage.COPY_SRC }),
    };
    return this.#memory.texture.createView();
  }

  /** Gives the texel of one dispatch. */
  reserve(onFailure: (site: number) => void): number {
    return this.#listeners.push(onFailure) - 1;
  }

  /** Ends a submit. It copies the texels out and clears them, so the next submit need not wait for the host. */
  collect(encoder: GPUCommandEncoder, readback: Readback): void {
    if (this.#listeners.length === 0) return;
    const listeners = this.#listeners.splice(0);
    const { texture, zeros } = this.#memory!;
    const target = readback.reserve(4 * listeners.length, ({ buffer, byteOffset }) =>
      new Uint32Array(buffer, byteOffset, listeners.length).forEach((site, texel) => {
        if (site !== 0) listeners[texel]!(site);
      }),
    );
    encoder.copyTextureToBuffer({ texture }, target, [listeners.length]);
    encoder.copyBufferToTexture({ buffer: zeros }, { texture }, [listeners.length]);
  }

  destroy(): void {
    this.#memory?.texture.destroy();
    this.#memory?.zeros.destroy();
  }
}
