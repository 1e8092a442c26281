import type { NumberType } from '@lanewise/core';
import { createDevice, type Backend, type Device, type DeviceOptions } from '@lanewise/runtime';
import { onTestFinished, type TestContext } from 'vitest';
import type { Settings } from './options.js';
import { lacksType } from './suites/expectations.js';

export type BackendFactory = () => Backend | Promise<Backend>;

/** Members to use in place of a backend's own, to stall it or to make it fail. */
export type Interference = (backend: Backend) => Partial<Backend>;

function interfered(backend: Backend, replacements: Partial<Backend>): Backend {
  return new Proxy(replacements as Backend, {
    get(_, key): unknown {
      const member: unknown = Reflect.get(Object.hasOwn(replacements, key) ? replacements : backend, key);
      // A class's private fields are not on the proxy.
      return typeof member === 'function' ? member.bind(backend) : member;
    },
    has: (_, key) => key in backend,
  });
}

/** The backend under test. */
export class Subject {
  readonly settings: Settings;
  readonly #create: BackendFactory;
  #shared: Promise<Device> | undefined;

  constructor(create: BackendFactory, settings: Settings) {
    this.#create = create;
    this.settings = settings;
  }

  /** One device for all tests that leave nothing behind on it. */
  shared(): Promise<Device> {
    return (this.#shared ??= (async () => createDevice(await this.#create()))());
  }

  /** The shared device. The test is skipped if that lacks one of the types. */
  async sharedWith(skip: TestContext['skip'], ...types: NumberType[]): Promise<Device> {
    const device = await this.shared();
    for (const type of types) if (lacksType(device.info, type)) skip(`info.types.${type.name} is 'none'`);
    return device;
  }

  /** A device for the current test alone. */
  async open(options: DeviceOptions = {}, interfere?: Interference): Promise<Device> {
    const backend = await this.#create();
    const device = createDevice(interfere ? interfered(backend, interfere(backend)) : backend, options);
    onTestFinished(() => device.dispose());
    return device;
  }

  async dispose(): Promise<void> {
    // A backend that did not start has failed its tests already.
    const device = await this.#shared?.catch(() => undefined);
    await device?.dispose();
  }
}
