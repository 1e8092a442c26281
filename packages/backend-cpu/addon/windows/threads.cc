#include "../threads.h"

#include <process.h>
#include <windows.h>

#include <cerrno>
#include <memory>
#include <system_error>

namespace lanewise {
namespace {

using Body = std::function<void()>;

// Windows Server 2016 has this function only in a library that programs do not link to.
void nameThisThread() {
  using Describe = HRESULT (*)(HANDLE, PCWSTR);
  const FARPROC found = GetProcAddress(GetModuleHandleW(L"kernelbase.dll"), "SetThreadDescription");
  if (found) reinterpret_cast<Describe>(reinterpret_cast<void*>(found))(GetCurrentThread(), L"lanewise");
}

unsigned runBody(void* body) {
  nameThisThread();
  (*std::unique_ptr<Body>(static_cast<Body*>(body)))();
  return 0;
}

}  // namespace

void startDetached(size_t stackBytes, Body body) {
  auto owned = std::make_unique<Body>(std::move(body));
  const uintptr_t thread =
      _beginthreadex(nullptr, stackBytes, runBody, owned.get(), STACK_SIZE_PARAM_IS_A_RESERVATION, nullptr);
  if (!thread) throw std::system_error(errno, std::generic_category(), "cannot start a thread");
  owned.release();
  CloseHandle(reinterpret_cast<HANDLE>(thread));
}

}  // namespace lanewise
