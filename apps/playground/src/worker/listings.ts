import { emit, LanewiseError, type CommandBuffer, type EmitTarget, type Kernel } from 'lanewise';
import type { Graph, Listing } from '../protocol.js';

/** A target that cannot take the kernel, as WGSL cannot take f64, shows its reason. */
export function listingOf(kernel: Kernel): Listing {
  const textFor = (target: EmitTarget): string => {
    try {
      return emit(kernel, target);
    } catch (error) {
      if (!(error instanceof LanewiseError)) throw error;
      return error.message.replace(/^/gm, '// ');
    }
  };
  const code = { ir: textFor('ir'), wgsl: textFor('wgsl'), cuda: textFor('cuda'), c: textFor('c') };
  return { name: kernel.name, code };
}

export function graphOf(commands: CommandBuffer): Graph {
  return { name: commands.name, commands: commands.nodes().length, dot: commands.toDot() };
}
