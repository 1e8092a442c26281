import { defineConfig } from 'vite';

export default defineConfig({
  base: './',
  // Graphviz is one large chunk, which loads only when its tab is opened.
  build: { target: 'es2023', chunkSizeWarningLimit: 2000, reportCompressedSize: false },
  // The sandbox can fetch nothing, so the worker must be one script.
  worker: { format: 'iife' },
  preview: {
    headers: {
      'Cross-Origin-Opener-Policy': 'same-origin',
      'Cross-Origin-Embedder-Policy': 'require-corp',
    },
  },
});
