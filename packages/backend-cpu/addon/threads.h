// `posix` and `windows` each implement this.
#pragma once

#include <cstddef>
#include <functional>

namespace lanewise {

// Starts a thread named "lanewise" that nobody waits for. std::thread cannot set a stack size, and only glibc
// gives a large one. Throws std::system_error.
void startDetached(size_t stackBytes, std::function<void()> body);

}  // namespace lanewise
