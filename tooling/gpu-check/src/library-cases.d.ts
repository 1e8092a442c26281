import type { Backend, Device } from 'lanewise';

export function testValues(device: Device): void;
export function testTraining(device: Device): void;
export function testFusion(device: Device, graphs: number): void;
export function openTarget(backend: Backend): object;
export function allCases(target: object): void;
