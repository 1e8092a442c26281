export * from '@lanewise/runtime/tuning';
