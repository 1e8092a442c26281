packages:
  - packages/*
  - apps/*
  - tooling/*

# Each of these ships its binary in a package, so its install script has nothing to do.
ignoredBuiltDependencies:
  - '@swc/core'
  - esbuild
  - sharp
  - webgpu
