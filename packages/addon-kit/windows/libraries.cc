#include "libraries.h"

#include <windows.h>

#include <stdexcept>

namespace lanewise {
namespace {

// In UTF-16 units. No path or message is longer.
constexpr DWORD kLongestText = 32768;

std::wstring toUtf16(const std::string& text) {
  std::wstring wide(text.size(), L'\0');
  wide.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), text.size(), wide.data(), wide.size()));
  return wide;
}

// `write` fills a buffer of the given length, and returns how much it used.
template <typename Write>
std::wstring textFrom(Write write) {
  std::wstring text(kLongestText, L'\0');
  text.resize(write(text.data(), kLongestText));
  return text;
}

std::string toUtf8(const std::wstring& wide) {
  std::string text(3 * wide.size(), '\0');
  text.resize(
      WideCharToMultiByte(CP_UTF8, 0, wide.data(), wide.size(), text.data(), text.size(), nullptr, nullptr));
  return text;
}

std::string describeError(DWORD error) {
  const std::string message = toUtf8(textFrom([error](wchar_t* text, DWORD length) {
    return FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, nullptr, error, 0, text,
                          length - 1, nullptr);
  }));
  return message.empty() ? "error " + std::to_string(error)
                         : message.substr(0, message.find_last_not_of(". \r\n") + 1);
}

HMODULE moduleHolding(const void* address, DWORD flags) {
  HMODULE module = nullptr;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | flags, static_cast<LPCWSTR>(address), &module);
  return module;
}

}  // namespace

// A bare name is sought beside the program and in System32, and never in the working folder or on PATH.
void* openLibrary(const std::string& path) {
  std::wstring name = toUtf16(path);
  DWORD places = LOAD_LIBRARY_SEARCH_DEFAULT_DIRS;
  if (path.find_first_of("/\\") != std::string::npos) {
    name = textFrom(
        [&](wchar_t* text, DWORD length) { return GetFullPathNameW(name.c_str(), length, text, nullptr); });
    places |= LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR;
  }
  if (const HMODULE library = LoadLibraryExW(name.c_str(), nullptr, places)) return library;
  const std::string reason = describeError(GetLastError());
  throw std::runtime_error(path + ": " + reason);
}

void closeLibrary(void* library) { FreeLibrary(static_cast<HMODULE>(library)); }

void* findSymbol(void* library, const char* name) {
  return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(library), name));
}

std::string fileHolding(const void* address) {
  const HMODULE module = moduleHolding(address, GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT);
  if (!module) throw std::runtime_error("it is in no file");
  return toUtf8(
      textFrom([=](wchar_t* text, DWORD length) { return GetModuleFileNameW(module, text, length); }));
}

void stayLoaded() { moduleHolding(reinterpret_cast<void*>(&stayLoaded), GET_MODULE_HANDLE_EX_FLAG_PIN); }

}  // namespace lanewise
