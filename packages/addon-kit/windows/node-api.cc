// An import library would tie the addon to a program named node.exe. So this defines the pointers through
// which imported functions are called, and fills them from whichever program has loaded the addon.
#include <windows.h>

namespace {

FARPROC findInHost(const char* name) {
  const FARPROC own = GetProcAddress(GetModuleHandleW(nullptr), name);
  // A program that embeds Node has it as a library.
  return own ? own : GetProcAddress(GetModuleHandleW(L"libnode.dll"), name);
}

}  // namespace

// The build defines the list.
#define X(name) FARPROC __imp_##name = findInHost(#name);
extern "C" {
LANEWISE_NODE_API(X)
}
#undef X
