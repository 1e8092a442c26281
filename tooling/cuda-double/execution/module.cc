#include "module.h"

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

#include <charconv>
#include <cstdlib>
#include <cstring>

#include "image-format.h"
#include "image.h"

extern "C" void* __tls_get_addr(const size_t id_and_offset[2]);

namespace cuda_double {
namespace {

std::string FromHex(std::string_view text) {
  std::string bytes(text.size() / 2, '\0');
  for (size_t at = 0; at < bytes.size(); at++) {
    unsigned char byte = 0;
    std::from_chars(&text[2 * at], &text[2 * at] + 2, byte, 16);
    bytes[at] = static_cast<char>(byte);
  }
  return bytes;
}

// A cubin runs on later minor versions of its own major one, and PTX on anything later.
Outcome Unwrap(const char* image, int architecture, std::string* object) {
  const bool is_ptx = std::strncmp(image, kPtxPrefix.data(), kPtxPrefix.size()) == 0;
  const std::string decoded = is_ptx ? FromHex(image + kPtxPrefix.size()) : "";
  const char* const cubin = is_ptx ? decoded.data() : image;
  const Outcome invalid{kInvalidImage, "The bytes are not a whole image from the stand-in NVRTC."};
  CubinHeader header;
  if (is_ptx && decoded.size() < sizeof header) return invalid;
  if (std::strncmp(cubin, reinterpret_cast<const char*>(&kCubinMagic), sizeof kCubinMagic) != 0)
    return invalid;
  std::memcpy(&header, cubin, sizeof header);
  if (is_ptx && decoded.size() - sizeof header != header.bytes) return invalid;
  object->assign(cubin + sizeof header, header.bytes);
  if (Checksum(*object) != header.checksum) return invalid;
  const int built = static_cast<int>(header.architecture);
  if (built > architecture || (!is_ptx && built / 10 != architecture / 10)) {
    return {kNoBinaryForGpu, "The image is for " + std::to_string(built) + ", and the device is " +
                                 std::to_string(architecture) + "."};
  }
  return {};
}

void* OpenLibrary(const std::string& object) {
  const char* const folder = std::getenv("TMPDIR");
  std::string path = std::string(folder ? folder : "/tmp") + "/cuda-double-XXXXXX";
  const int file = mkstemp(path.data());
  if (file < 0) return nullptr;
  const bool written = write(file, object.data(), object.size()) == static_cast<ssize_t>(object.size());
  close(file);
  void* const library = written ? dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL) : nullptr;
  unlink(path.c_str());
  return library;
}

void FindSegments(const void* symbol, Image* image) {
  Dl_info place;
  dladdr(symbol, &place);
  const auto base = reinterpret_cast<uintptr_t>(place.dli_fbase);
  const auto* const file = static_cast<const ElfW(Ehdr)*>(place.dli_fbase);
  const auto* const headers = reinterpret_cast<const ElfW(Phdr)*>(base + file->e_phoff);
  for (const ElfW(Phdr)* header = headers; header < headers + file->e_phnum; header++) {
    const uintptr_t begin = base + header->p_vaddr;
    if (header->p_type == PT_LOAD) image->segments.push_back({begin, begin + header->p_memsz});
    if (header->p_type == PT_TLS) image->static_shared_bytes = header->p_memsz;
  }
  dlinfo(image->library, RTLD_DI_TLS_MODID, &image->thread_local_id);
}

Kernel KernelOf(const Entry& entry, const Image& image) {
  Kernel kernel{entry.name, {}, 0, entry.max_threads, image.static_shared_bytes, &image, entry.call};
  for (size_t index = 0; entry.parameter_sizes[index] != 0; index++) {
    const size_t alignment = entry.parameter_alignments[index];
    const size_t offset = (kernel.parameter_bytes + alignment - 1) / alignment * alignment;
    kernel.parameters.push_back({offset, entry.parameter_sizes[index]});
    kernel.parameter_bytes = offset + entry.parameter_sizes[index];
  }
  return kernel;
}

}  // namespace

Image::~Image() {
  if (library) dlclose(library);
}

Span Image::StaticShared() const {
  if (static_shared_bytes == 0) return {};
  const size_t index[2] = {thread_local_id, 0};
  const auto begin = reinterpret_cast<uintptr_t>(__tls_get_addr(index));
  return {begin, begin + static_shared_bytes};
}

Module::Module() : image_(std::make_unique<Image>()) {}

Module::~Module() = default;

std::unique_ptr<Module> Module::Load(const void* image, int architecture, Outcome* failure) {
  std::string object;
  *failure = Unwrap(static_cast<const char*>(image), architecture, &object);
  if (failure->code != 0) return nullptr;

  std::unique_ptr<Module> module(new Module());
  Image& loaded = *module->image_;
  loaded.library = OpenLibrary(object);
  void* const link = loaded.library ? dlsym(loaded.library, "cuda_double_link") : nullptr;
  if (!link) {
    const char* const reason = dlerror();
    *failure = {kInvalidImage, reason ? reason : "The image could not be written to a temporary file."};
    return nullptr;
  }
  FindSegments(link, &loaded);
  for (const Entry* entry = reinterpret_cast<Link>(link)(&kMachine); entry->name; entry++) {
    module->kernels_.push_back(KernelOf(*entry, loaded));
  }
  return module;
}

const Kernel* Module::Find(std::string_view name) const {
  for (const Kernel& kernel : kernels_) {
    if (kernel.name == name) return &kernel;
  }
  return nullptr;
}

}  // namespace cuda_double
