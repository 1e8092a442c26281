import { chromium } from '@lanewise/real-parts';
import { describeWith } from '@lanewise/real-parts/vitest';
import { describe } from 'vitest';
import { Site, WITH_WEBGPU, WITHOUT_WEBGPU } from './site.js';
import { comparison } from './suites/comparison.js';
import { errors } from './suites/errors.js';
import { phone } from './suites/phone.js';
import { presets } from './suites/presets.js';
import { sandbox } from './suites/sandbox.js';
import { sharing } from './suites/sharing.js';
import { views } from './suites/views.js';

// The suites share a browser, since starting one costs more than most of them do.
describeWith(chromium, 'the playground', (path) => {
  const site = new Site(path, WITH_WEBGPU);
  for (const suite of [presets, errors, views, comparison, sandbox, sharing])
    describe(`${suite.name}`, () => suite(site));
});

describeWith(chromium, 'the playground on a phone with no WebGPU', (path) => {
  phone(new Site(path, WITHOUT_WEBGPU, { viewport: { width: 360, height: 700 }, reducedMotion: 'reduce' }));
});
