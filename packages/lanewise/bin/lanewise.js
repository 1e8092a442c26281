#!/usr/bin/env node
// A package manager links only a file that exists, and a checkout is installed before it is built.
import '../dist/command/main.js';
