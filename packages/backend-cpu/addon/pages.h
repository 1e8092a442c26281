// Memory straight from the system. `posix` and `windows` each implement this.
#pragma once

#include <cstddef>
#include <memory>

namespace lanewise {

// Zeroed, readable and writable. Null when the system refuses.
void* mapPages(size_t bytes);
void unmapPages(void* pages, size_t bytes);
void preferHugePages(void* start, size_t bytes);
// Whether the limits on this process leave that much.
bool canMap(size_t bytes);

// Fresh pages that hold a copy of machine code. No thread can ever both write and run them. Throws
// std::system_error when the system refuses.
std::shared_ptr<void> mapCode(const void* code, size_t bytes);

}  // namespace lanewise
