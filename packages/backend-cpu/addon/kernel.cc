#include "kernel.h"

#include <cstring>

namespace lanewise {

Scratch::Scratch(size_t bytesEach, size_t workers)
    : bytesEach_((bytesEach / kMargin + 1) * kMargin), block_(stride() * workers) {
  // A masked load is slow when its idle lanes fall on a page that has never been touched.
  for (size_t worker = 0; worker < workers; worker++) {
    std::memset(block_.data() + worker * stride(), 0, kMargin);
  }
}

void Kernel::give(const Orders& orders, size_t worker) const {
  auto& written = *static_cast<WrittenOrders*>(scratch->of(worker));
  if (totals)
    written.totals = reinterpret_cast<intptr_t>(totals->of(worker)) - reinterpret_cast<intptr_t>(&written);
  written.room = orders.room;
  written.duty = orders.duty;
  written.part = orders.part;
  written.parts = orders.parts;
}

}  // namespace lanewise
