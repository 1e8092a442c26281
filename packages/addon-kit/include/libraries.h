// The system's loader of shared libraries. `posix` and `windows` each implement this. Paths are UTF-8.
#pragma once

#include <string>

namespace lanewise {

// Gives the same handle for one file, by whatever name. Throws std::runtime_error with the loader's message.
void* openLibrary(const std::string& path);
void closeLibrary(void* library);

// Null if the library has none of that name.
void* findSymbol(void* library, const char* name);

// The path of the library that an address lies in. Throws std::runtime_error.
std::string fileHolding(const void* address);

// Node unloads an addon with the last worker thread that used it, when our own threads may still be inside.
void stayLoaded();

}  // namespace lanewise
