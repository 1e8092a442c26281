import type { Triple } from '../ir/nodes.js';

/** A launch's threads, numbered group by group with x fastest. A partial group leaves gaps in the numbers. */
export class Grid {
  readonly threads: Triple;
  readonly workgroup: Triple;
  readonly groups: Triple;
  readonly groupSize: number;
  readonly groupCount: number;

  constructor(threads: Triple, workgroup: Triple) {
    this.threads = threads;
    this.workgroup = workgroup;
    this.groups = byAxis((axis) => Math.ceil(threads[axis] / workgroup[axis]));
    this.groupSize = workgroup[0] * workgroup[1] * workgroup[2];
    this.groupCount = this.groups[0] * this.groups[1] * this.groups[2];
  }

  groupId(group: number): Triple {
    return coordinates(group, this.groups);
  }

  localId(member: number): Triple {
    return coordinates(member, this.workgroup);
  }

  describe(thread: number): string {
    const groupId = this.groupId(Math.floor(thread / this.groupSize));
    const localId = this.localId(thread % this.groupSize);
    const globalId = byAxis((axis) => groupId[axis] * this.workgroup[axis] + localId[axis]);
    return `globalId [${globalId.join(', ')}] (groupId [${groupId.join(', ')}], localId [${localId.join(', ')}])`;
  }
}

function byAxis(compute: (axis: 0 | 1 | 2) => number): Triple {
  return [compute(0), compute(1), compute(2)];
}

function coordinates(position: number, [width, height]: Triple): Triple {
  return [position % width, Math.floor(position / width) % height, Math.floor(position / (width * height))];
}
