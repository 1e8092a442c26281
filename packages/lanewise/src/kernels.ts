export * from '@lanewise/kernels';
