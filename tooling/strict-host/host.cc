// Gives Node the habits of other hosts, as our addons see it. The loader asks a library in LD_AUDIT about
// each symbol that it binds, which is the one way to stand in for a function of the program itself.
#include <link.h>

#include <cstdint>
#include <cstdlib>
#include <cstring>

namespace {

constexpr int kNoExternalBuffersAllowed = 22;
constexpr int64_t kFatalChange = int64_t{32} << 30;

int (*adjustInNode)(void*, int64_t, int64_t*);

// As some releases of Node 26 do.
int adjustExternalMemory(void* env, int64_t change, int64_t* total) {
  if (std::abs(change) >= kFatalChange) std::abort();
  return adjustInNode(env, change, total);
}

// As Electron does.
int createExternalBuffer() { return kNoExternalBuffersAllowed; }

}  // namespace

extern "C" unsigned la_version(unsigned) { return LAV_CURRENT; }

extern "C" unsigned la_objopen(link_map* object, Lmid_t, uintptr_t*) {
  if (object->l_name[0] == '\0') return LA_FLG_BINDTO;
  return std::strstr(object->l_name, ".node") ? LA_FLG_BINDFROM : 0;
}

extern "C" uintptr_t la_symbind64(Elf64_Sym* symbol, unsigned, uintptr_t*, uintptr_t*, unsigned*,
                                  const char* name) {
  if (std::strcmp(name, "napi_adjust_external_memory") == 0) {
    adjustInNode = reinterpret_cast<decltype(adjustInNode)>(symbol->st_value);
    return reinterpret_cast<uintptr_t>(adjustExternalMemory);
  }
  const bool isExternal = std::strcmp(name, "napi_create_external_arraybuffer") == 0 ||
                          std::strcmp(name, "napi_create_external_buffer") == 0;
  return isExternal ? reinterpret_cast<uintptr_t>(createExternalBuffer) : symbol->st_value;
}
