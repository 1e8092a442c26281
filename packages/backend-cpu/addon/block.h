#pragma once

#include <cstddef>

namespace lanewise {

// Zeroed memory, aligned to 64. A page costs nothing until it is touched.
class Block {
 public:
  // Throws std::bad_alloc when the system refuses.
  explicit Block(size_t bytes);
  ~Block();
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;

  std::byte* data() const { return data_; }
  size_t size() const { return size_; }

 private:
  void* mapping_;
  size_t mappedBytes_;
  std::byte* data_;
  size_t size_;
};

}  // namespace lanewise
